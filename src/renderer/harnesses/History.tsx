import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, Button, Input, Scroll } from '../ui/index.ts';
import styles from './Harnesses.module.css';
import { Ancestors, Moment } from './Lineage.tsx';
import type { Ancestor, Saved } from './trees.ts';

interface Props {
  saved: Saved;
  /** What came before its first version. */
  ancestors: readonly Ancestor[];
  dirty: boolean;
  onRestore: (tree: string) => void;
}

export function History({ saved, ancestors, dirty, onRestore }: Props): ReactNode {
  return (
    <Scroll narrow>
      <ol aria-label="Versions" className={styles.timeline}>
        {saved.versions.map(({ version, tree, note, savedAt }) => {
          const current = version === saved.version && !dirty;
          return (
            <Moment
              key={version}
              tree={tree}
              title={`Version ${version}`}
              at={savedAt}
              current={current}
              actions={
                !current && (
                  <Button size="small" onClick={() => onRestore(tree)}>
                    Restore
                  </Button>
                )
              }
            >
              <Note key={note} id={saved.id} version={version} note={note} />
            </Moment>
          );
        })}
        <Ancestors lineage={ancestors} />
      </ol>
    </Scroll>
  );
}

function Note({ id, version, note }: { id: string; version: number; note: string }): ReactNode {
  const [text, setText] = useState(note);
  const annotate = useMutation(api.harnesses.annotate.mutationOptions());
  return (
    <Input
      aria-label={`Note on version ${version}`}
      placeholder="Add a note"
      className={styles.note}
      value={text}
      onChange={setText}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      onBlur={() => text !== note && annotate.mutate({ id, version, note: text })}
    />
  );
}
