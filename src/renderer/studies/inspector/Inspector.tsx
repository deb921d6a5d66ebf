import { useQuery } from '@tanstack/react-query';
import { FileCode2, Footprints, Hourglass, Star, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { GraphJob, RunDetail } from '../../../engine/study/inspect/run.ts';
import type { Entry } from '../../../engine/study/ledger.ts';
import { replayAddress } from '../../replay/index.ts';
import { harnessAddress } from '../../harnesses/address.ts';
import {
  api,
  Badge,
  Callout,
  counted,
  EmptyState,
  formatScore,
  formatUsd,
  IconButton,
  paced,
  RoleTag,
  Row,
  Spacer,
  StatusIcon,
  Tabs,
  useSearchParam,
} from '../../ui/index.ts';
import { toneOf } from '../graph/Box.tsx';
import { costOf, describeJob, nameOfNode, type RunNode } from '../graph/describe.ts';
import styles from './Inspector.module.css';
import { panelsOf } from './panels.tsx';

interface Props {
  run: RunDetail;
  node: RunNode;
  /** The half of the node that the address names. */
  job: string | undefined;
  onClose: () => void;
}

const NOT_BEGUN: Partial<Record<GraphJob['state'], string>> = {
  waiting: 'It starts when the jobs before it have finished.',
  queued: 'It is ready, and waits for a free sandbox or model slot.',
  skipped: 'The task did without it.',
};

export function Inspector({ run, node, job, onClose }: Props): ReactNode {
  const [, navigate] = useLocation();
  const [wanted, setTab] = useSearchParam('tab');
  const { label, first, stage, rollout } = node;
  const { data: rejected = [] } = useQuery(
    api.studies.rejected.queryOptions({
      input: { job: stage?.entry?.id ?? '' },
      enabled: !!stage?.entry,
      meta: paced,
    }),
  );

  const panels = panelsOf(run, node, rejected);
  const usual = job?.startsWith('rollout:') ? 'trajectory' : undefined;
  const panel =
    panels.find(({ value }) => value === wanted) ?? panels.find(({ value }) => value === usual) ?? panels[0];
  const lane = [panel?.value === 'steps' ? stage : undefined, rollout, stage].find(
    (each) => each?.entry?.attempts,
  )?.entry?.id;
  const harness = rollout?.entry?.harness ?? (rollout && stage?.entry?.output);
  const reasons = run.decisions.filter((decision) => decision.label === label).map(({ reason }) => reason);

  const troubles = troublesOf(rollout?.entry);

  return (
    <section aria-label={`${nameOfNode(node)} ${label}`} className={styles.inspector}>
      <Row className={styles.header}>
        {rollout && <RoleTag label={label} />}
        <h3>{nameOfNode(node)}</h3>
        {rollout && label === run.adopted && (
          <Badge tone={toneOf(node)} icon={Star}>
            Adopted
          </Badge>
        )}
        <Row gap={4} className={styles.costs}>
          {stage && <Cost name={rollout ? 'Editor' : 'Stage'} job={stage} />}
          {rollout && <Cost name="Rollout" job={rollout} />}
        </Row>
        <Spacer />
        <Row gap={0} className={styles.actions}>
          {harness && (
            <IconButton
              icon={FileCode2}
              label="Open its harness"
              onClick={() => navigate(harnessAddress(harness, { against: run.harness }))}
            />
          )}
          {lane && (
            <IconButton
              icon={Footprints}
              label="Open in Replay"
              onClick={() => navigate(replayAddress([lane]))}
            />
          )}
          <IconButton icon={X} label="Back to the task" keys="escape" onClick={onClose} />
        </Row>
      </Row>
      {troubles.length > 0 && (
        <div className={styles.troubles}>
          <Callout tone="warning">{troubles.join('\n')}</Callout>
        </div>
      )}
      {panel ? (
        <Tabs
          label="Details"
          value={panel.value}
          onChange={setTab}
          tabs={panels.map(({ content, ...tab }) => tab)}
        >
          {panel.content}
        </Tabs>
      ) : (
        <EmptyState icon={Hourglass} title={describeJob(first)[1]}>
          {reasons.join(' ') || NOT_BEGUN[first.state]}
        </EmptyState>
      )}
    </section>
  );
}

function troublesOf(entry: Entry | null | undefined): string[] {
  if (entry?.kind !== 'rollout') return [];
  const { result, gradingError, raised, contaminated } = entry;
  return [
    result?.error,
    gradingError && `It could not be graded. ${gradingError}`,
    raised,
    contaminated,
  ].flatMap((text) => text || []);
}

function Cost({ name, job }: { name: string; job: GraphJob }): ReactNode {
  const { entry } = job;
  if (!entry?.attempts) return null;
  const figures = [
    entry.score !== null && `scored ${formatScore(entry.score)}`,
    ...costOf(entry),
    !!entry.usd && formatUsd(entry.usd),

    entry.blocked > 0 && `${counted(entry.blocked, 'request')} refused`,
    entry.attempts > 1 && counted(entry.attempts, 'attempt'),
  ];
  return (
    <Row gap={1}>
      <StatusIcon status={describeJob(job)[0]} />
      <span className="truncate tabular">
        <span className="muted">{name}</span> {figures.filter(Boolean).join(' · ')}
      </span>
    </Row>
  );
}
