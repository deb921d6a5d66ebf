import { Equal } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Harness } from '../../engine/harness/harness.pure.ts';
import { DiffEditor, EmptyState, List, Split } from '../ui/index.ts';
import { ChangeMark } from './ChangeMark.tsx';
import { changeOf, editsBetween } from './changes.ts';

interface Props {
  before: Harness;
  after: Harness;
  /** Give both to keep the shown file outside, as in the address. */
  file?: string;
  onFile?: (path: string) => void;
}

/** The files that differ, beside the diff of one of them. */
export function HarnessDiff({ before, after, file, onFile }: Props): ReactNode {
  const [ownFile, setOwnFile] = useState<string>();
  const paths = useMemo(() => editsBetween(before, after).map(({ path }) => path), [before, after]);
  const path = paths.find((changed) => changed === (file ?? ownFile)) ?? paths[0];
  if (path === undefined) {
    return (
      <EmptyState icon={Equal} title="No differences">
        The two harnesses hold the same files.
      </EmptyState>
    );
  }
  return (
    <Split id="harness-diff" size={264}>
      <List
        label="Changed files"
        items={paths}
        keyOf={(changed) => changed}
        selected={path}
        onSelect={onFile ?? setOwnFile}
      >
        {(changed) => (
          <>
            <ChangeMark change={changeOf(before, after, changed)} />
            <span className="truncate" title={changed}>
              {changed}
            </span>
          </>
        )}
      </List>
      <DiffEditor
        label={path}
        path={path}
        original={before.get(path) ?? ''}
        modified={after.get(path) ?? ''}
      />
    </Split>
  );
}
