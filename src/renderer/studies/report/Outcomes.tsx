import { useMutation } from '@tanstack/react-query';
import { Check, Columns2, Inbox, OctagonAlert, Undo2, X } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useLocation } from 'wouter';
import type { ReportPage } from '../../../api/work/report.ts';
import { formatPoints, formatScore } from '../../../engine/figures.pure.ts';
import type { Review } from '../../../engine/study/reviews.ts';
import { replayAddress } from '../../replay/address.ts';
import { api, Badge, Button, EmptyState, List, Spacer, Toolbar, useCommands } from '../../ui/index.ts';
import styles from './Report.module.css';

type Outcome = ReportPage['outcomes'][number];

interface Row extends Outcome {
  /** The same task and seed in the arm compared with. */
  twin: Outcome | undefined;
  gap: number | null;
}

const TONES = { accepted: 'success', rejected: 'neutral', critical: 'failure' } as const;

/** Finished tasks, regressions first. */
function rowsOf({ outcomes, against }: ReportPage): Row[] {
  const pairOf = ({ seed, task }: Outcome): string => `${String(seed)}:${task}`;
  const twins = new Map(
    outcomes.filter(({ arm }) => arm === against).map((outcome) => [pairOf(outcome), outcome]),
  );
  return outcomes
    .filter(({ rollout }) => rollout !== null)
    .map((outcome) => {
      const twin = outcome.arm === against ? undefined : twins.get(pairOf(outcome));
      const theirs = twin?.score ?? null;
      return {
        ...outcome,
        twin,
        gap: outcome.score === null || theirs === null ? null : outcome.score - theirs,
      };
    })
    .sort((a, b) => (a.gap ?? 2) - (b.gap ?? 2));
}

interface Props {
  study: string;
  report: ReportPage;
  onReviewed: () => void;
}

/** Where a person accepts or rejects what each task came to. */
export function Outcomes({ study, report, onReviewed }: Props): ReactNode {
  const [, navigate] = useLocation();
  const rows = useMemo(() => rowsOf(report), [report]);
  const [chosen, setChosen] = useState<number>();
  const index = Math.max(
    0,
    rows.findIndex(({ run }) => run === chosen),
  );
  const row = rows[index];
  const saving = useMutation(api.report.review.mutationOptions({ onSuccess: onReviewed }));

  const replay = ({ twin, rollout }: Row): void =>
    navigate(replayAddress([...new Set([twin?.rollout, rollout].flatMap((id) => id ?? []))]));
  const mark = (review: Review | null) => (): void => {
    if (!row) return;
    saving.mutate({ run: row.run, review });
    if (review) setChosen((rows[index + 1] ?? row).run);
  };
  const commands = [
    { title: 'Accept', keys: 'a', icon: Check, run: mark('accepted') },
    { title: 'Reject', keys: 'r', icon: X, run: mark('rejected') },
    { title: 'Critical error', keys: 'c', icon: OctagonAlert, run: mark('critical') },
    { title: 'Clear review', keys: 'u', icon: Undo2, run: mark(null), disabled: !row?.review },
  ];
  useCommands('Outcome', commands);

  if (!row)
    return (
      <EmptyState icon={Inbox} title="No outcome yet">
        Each task appears here when it finishes.
      </EmptyState>
    );
  return (
    <>
      <div className={styles.heading} aria-hidden>
        <span>Task</span>
        <span>Arm</span>
        <span>Score</span>
        <span className="truncate">Against {report.against}</span>
        <span>Review</span>
      </div>
      <List
        label="Outcomes"
        items={rows}
        keyOf={({ run }) => String(run)}
        selected={String(row.run)}
        onSelect={({ run }) => setChosen(run)}
        onOpen={replay}
      >
        {({ task, arm, seed, score, gap, review, contaminated }) => (
          <div className={styles.outcome}>
            <span className="truncate">{task}</span>
            <span className="truncate muted">{seed === null ? arm : `${arm}, seed ${seed}`}</span>
            <span>{contaminated ? 'contaminated' : formatScore(score)}</span>
            <span className={gap !== null && gap < 0 ? styles.regression : 'muted'}>{formatPoints(gap)}</span>
            <span>{review && <Badge tone={TONES[review]}>{review}</Badge>}</span>
          </div>
        )}
      </List>
      <Toolbar className={styles.actions}>
        {commands.map(({ title, icon, run, disabled }) => (
          <Button key={title} icon={icon} onClick={run} disabled={disabled}>
            {title}
          </Button>
        ))}
        <Spacer />
        <Button onClick={() => navigate(`/studies/${study}/runs/${row.run}`)}>Open task</Button>
        <Button icon={Columns2} onClick={() => replay(row)}>
          Open in replay
        </Button>
      </Toolbar>
    </>
  );
}
