import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Harness } from '../../engine/harness/harness.pure.ts';
import type { SurfaceName } from '../../engine/harness/surface.pure.ts';
import { api, CopyButton, counted, Editor, Loaded, Spacer, Toolbar } from '../ui/index.ts';
import styles from './Harnesses.module.css';

const ABOUT = {
  opencode:
    "The built-in solver's system prompt, exactly, with what plugins add. Its tools and its task come on top.",
  codex: 'The AGENTS.md that Codex is given, exactly. Codex puts it after its own instructions.',
};

export function PromptPreview({ surface, files }: { surface: SurfaceName; files: Harness }): ReactNode {
  const prompt = useQuery(
    api.harnesses.prompt.queryOptions({ input: { surface, files: [...files] }, gcTime: 0 }),
  );
  return (
    <Loaded query={prompt}>
      {(text) => (
        <>
          <Toolbar className={styles.strip}>
            <span className="truncate">{ABOUT[surface]}</span>
            <Spacer />
            {counted(Array.from(text).length, 'character')}
            <CopyButton text={text} label="Copy the prompt" />
          </Toolbar>
          <Editor label="Prompt" path="prompt.md" value={text} />
        </>
      )}
    </Loaded>
  );
}
