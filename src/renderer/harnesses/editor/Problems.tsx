import { CircleCheck, CircleX, TriangleAlert, WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Fix, Problem } from '../../../engine/harness/problem.pure.ts';
import { Button, counted, Spacer, Spinner } from '../../ui/index.ts';
import styles from './Editor.module.css';
import type { Findings } from './useProblems.ts';

const MOST_LISTED = 100;

interface Props extends Findings {
  /** The open file, whose problems come first. */
  file: string;
  onShow: (problem: Problem) => void;
  /** Absent if the harness is read-only. */
  onFix?: (fix: Fix) => void;
}

export function Problems({ problems, proving, unproven, file, onShow, onFix }: Props): ReactNode {
  const listed = problems.toSorted((a, b) => Number(b.path === file) - Number(a.path === file));
  const failing = problems.length > 0;
  return (
    <section aria-label="Problems" className={styles.problems}>
      <div className={styles.verdict}>
        <span data-tone={failing ? 'failure' : 'success'} className={styles.mark}>
          {failing ? <CircleX /> : <CircleCheck />}
        </span>
        <span role="status">{failing ? counted(problems.length, 'problem') : 'No problems'}</span>
        <Spacer />
        {proving && (
          <>
            <Spinner />
            Trying its code in a sandbox
          </>
        )}
        {!proving && unproven && (
          <>
            <TriangleAlert />
            <span className="truncate" title={unproven}>
              Its code could not be tried. {unproven}
            </span>
          </>
        )}
      </div>
      {failing && (
        <ul>
          {listed.slice(0, MOST_LISTED).map((problem, index) => {
            const { path, line, message, fix } = problem;
            return (
              <li key={index}>
                <button type="button" className={styles.problem} onClick={() => onShow(problem)}>
                  <span className="mono faint">
                    {path}:{line}
                  </span>
                  {message}
                </button>
                {fix && onFix && (
                  <Button size="small" icon={WandSparkles} onClick={() => onFix(fix)}>
                    {fix.title}
                  </Button>
                )}
              </li>
            );
          })}
        </ul>
      )}
    </section>
  );
}
