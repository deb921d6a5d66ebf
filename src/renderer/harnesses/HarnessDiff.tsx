import { Equal, Undo2 } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Harness } from '../../engine/harness/harness.pure.ts';
import type { Edit } from '../../engine/harness/problem.pure.ts';
import { Badge, Button, DiffEditor, Editor, EmptyState, List, Spacer, Split, Toolbar } from '../ui/index.ts';
import { ChangeMark } from './ChangeMark.tsx';
import { changeOf, editsBetween } from './changes.ts';
import styles from './Harnesses.module.css';

interface Props {
  before: Harness;
  after: Harness;
  /** Give both to keep the shown file outside, as in the address. */
  file?: string;
  onFile?: (path: string) => void;
  /** Offers to give a file the text that it has in `before`. */
  onRevert?: (edit: Edit) => void;
}

/** The files that differ, beside the diff of one of them. */
export function HarnessDiff({ before, after, file, onFile, onRevert }: Props): ReactNode {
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
  const [was, is] = [before.get(path), after.get(path)];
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
      <>
        <Toolbar className={styles.strip}>
          <span className="mono truncate">{path}</span>
          {was === undefined && <Badge tone="success">Added</Badge>}
          {is === undefined && <Badge tone="failure">Removed</Badge>}
          <Spacer />
          {onRevert && (
            <Button
              size="small"
              variant="ghost"
              icon={Undo2}
              onClick={() => onRevert({ path, text: was ?? null })}
            >
              Revert this file
            </Button>
          )}
        </Toolbar>
        {was === undefined || is === undefined ? (
          <Editor label={path} path={path} value={was ?? is ?? ''} />
        ) : (
          <DiffEditor label={path} path={path} original={was} modified={is} />
        )}
      </>
    </Split>
  );
}
