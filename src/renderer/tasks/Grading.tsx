import { useQuery } from '@tanstack/react-query';
import { CircleDashed, Eye, EyeOff, Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, Button, EmptyState, Loaded, Spacer, Toolbar } from '../ui/index.ts';
import type { TaskAddress } from './suites.ts';
import { TaskFiles } from './TaskFiles.tsx';
import styles from './Tasks.module.css';

/** A reveal is not in the address, and ends when the tab or the task changes. */
export function Grading({ address }: { address: TaskAddress }): ReactNode {
  const [revealed, setRevealed] = useState(false);
  if (revealed) return <Revealed address={address} onHide={() => setRevealed(false)} />;
  return (
    <EmptyState
      icon={Lock}
      title="Grading material is hidden"
      actions={
        <Button icon={Eye} onClick={() => setRevealed(true)}>
          Reveal
        </Button>
      }
    >
      No agent or stage ever sees it. Once you have, a harness that you write by hand may be shaped by the
      answers.
    </EmptyState>
  );
}

function Revealed({ address, onHide }: { address: TaskAddress; onHide: () => void }): ReactNode {
  const grading = useQuery(api.tasks.reveal.queryOptions({ input: address, gcTime: 0 }));
  return (
    <Loaded query={grading}>
      {(files) =>
        files?.length ? (
          <>
            <Toolbar className={styles.revealed}>
              <Eye />
              Keep what you read here out of your harnesses and lessons.
              <Spacer />
              <Button size="small" icon={EyeOff} onClick={onHide}>
                Hide
              </Button>
            </Toolbar>
            <TaskFiles address={address} part="revealFile" files={files} />
          </>
        ) : (
          <EmptyState icon={CircleDashed} title="This task has no grading files">
            To score it, add grading/check.py or grading/rubric.yaml to its folder. Until then its rollouts
            are ungraded, which is not a zero.
          </EmptyState>
        )
      }
    </Loaded>
  );
}
