import { useMutation } from '@tanstack/react-query';
import { Columns2, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { mean } from '../../../engine/collections.pure.ts';
import { replayAddress } from '../../replay/address.ts';
import {
  Ago,
  api,
  Button,
  counted,
  formatDuration,
  formatPoints,
  formatScore,
  formatTokens,
  LinkButton,
  type Outputs,
  Row,
  ScriptedBadge,
  Spacer,
  type Status,
  StatusIcon,
  StatusLabel,
} from '../../ui/index.ts';
import { harnessAddress } from '../address.ts';
import type { Relative } from '../ComparePicker.tsx';
import styles from './Probe.module.css';

type Probe = Outputs['harnesses']['probes'][number];
type Side = Probe['edit'];
type Rollout = Side['rollouts'][number];

const OWN_STATUSES = ['waiting', 'running', 'delivered', 'empty', 'failed'] as const;

const statusOf = ({ status }: Rollout): Status => OWN_STATUSES.find((own) => own === status) ?? 'interrupted';

/** Unknown until every rollout has a grade, so that the two sides are never compared on unequal counts. */
function scoreOf({ rollouts }: Side): number | null {
  const scores = rollouts.flatMap(({ score }) => score ?? []);
  return scores.length === rollouts.length ? mean(scores) : null;
}

export function ProbeResult({
  probe,
  relatives,
}: {
  probe: Probe;
  relatives: readonly Relative[];
}): ReactNode {
  const { study, status, reason, task, model, scripted, parent, edit } = probe;
  const stop = useMutation(api.studies.stop.mutationOptions());
  const [before, after] = [scoreOf(parent), scoreOf(edit)];
  const lanes = [parent, edit].flatMap(({ rollouts }) => rollouts[0]?.id ?? []);
  const nameOf = ({ tree }: Side): string | undefined =>
    relatives.find((relative) => relative.tree === tree)?.name;

  return (
    <article aria-label={`Probe of ${task}`} className={styles.result}>
      <header>
        <Row>
          <StatusIcon status={status} />
          <h3 className="truncate">
            <Link href={`/studies/${study}`}>{task}</Link>
          </h3>
          <Spacer />
          <span className={styles.age}>
            <Ago time={probe.createdAt} />
          </span>
        </Row>
        <Row>
          <span className="mono faint truncate">{model}</span>
          {scripted && <ScriptedBadge />}
        </Row>
        {reason && <p className="muted small">{reason}</p>}
      </header>
      <div className={styles.sides}>
        <SideResult title="Parent" name={nameOf(parent)} side={parent} />
        <SideResult title="Edit" name={nameOf(edit)} side={edit} />
      </div>
      <footer>
        {before !== null && after !== null && (
          <span className="tabular">
            {after === before ? 'Same score' : `${formatPoints(after - before)} points`}
            <span className="faint">, {counted(edit.rollouts.length, 'rollout')} each</span>
          </span>
        )}
        {status === 'running' && (
          <Button size="small" icon={Square} busy={stop.isPending} onClick={() => stop.mutate({ id: study })}>
            Stop
          </Button>
        )}
        <Spacer />
        {lanes.length > 0 && (
          <LinkButton size="small" icon={Columns2} href={replayAddress(lanes)}>
            Replay both
          </LinkButton>
        )}
      </footer>
    </article>
  );
}

function SideResult({
  title,
  name = 'Unsaved',
  side,
}: {
  title: string;
  name?: string;
  side: Side;
}): ReactNode {
  const { tree, rollouts } = side;
  const used = [...new Set(rollouts.flatMap((rollout) => rollout.used))];
  const [only] = rollouts.length === 1 ? rollouts : [];
  return (
    <section aria-label={title}>
      <p className="truncate">
        <strong>{title}</strong>{' '}
        <Link href={harnessAddress(tree)} className="faint">
          {name}
        </Link>
      </p>
      <p className={styles.score}>{formatScore(scoreOf(side))}</p>
      {only ? (
        <>
          <Row>
            <StatusLabel status={statusOf(only)} />
            <Spacer />
            {only.id && <span className={styles.age}>{formatDuration(only.ms)}</span>}
          </Row>
          <p className="faint">
            {only.id && `${counted(only.steps, 'step')} · ${formatTokens(only.tokens)} tokens`}
          </p>
          <p className={styles.latest}>
            {only.gradingError ? `Ungraded: ${only.gradingError}` : only.latest}
          </p>
        </>
      ) : (
        rollouts.map((rollout, index) => (
          <Row key={index} gap={1} title={rollout.gradingError ?? rollout.latest}>
            <StatusIcon status={statusOf(rollout)} />
            {rollout.id && <Link href={replayAddress([rollout.id])}>{counted(rollout.steps, 'step')}</Link>}
            <Spacer />
            <span className="tabular">{formatScore(rollout.score)}</span>
          </Row>
        ))
      )}
      {used.map((path) => (
        <p key={path} className={styles.used}>
          <span className="faint">Used</span> {path.replace(/\/(SKILL|AGENT)\.md$/, '')}
        </p>
      ))}
    </section>
  );
}
