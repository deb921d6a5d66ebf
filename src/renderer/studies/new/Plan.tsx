import { CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  type Column,
  counted,
  formatCount,
  formatSeconds,
  formatTokens,
  formatUsd,
  type Outputs,
  Row,
  ScriptedBadge,
  Spacer,
  Spinner,
  Stat,
  Table,
} from '../../ui/index.ts';
import styles from './NewStudy.module.css';

type Preview = Outputs['studies']['drafts']['preview'];
type Planned = NonNullable<Preview['plan']>;

const COLUMNS: Column<Planned['arms'][number]>[] = [
  { header: 'Arm', grow: true, cell: ({ arm }) => arm },
  { header: 'Tasks', numeric: true, cell: ({ tasks }) => formatCount(tasks) },
  { header: 'Rollouts', numeric: true, cell: ({ rollouts }) => formatCount(rollouts) },
  { header: 'Edits', numeric: true, cell: ({ stages }) => formatCount(stages) },
  { header: 'Other stages', numeric: true, cell: (arm) => formatCount(arm.selections + arm.reflections) },
];

interface Props {
  preview: Preview | undefined;
  /** It is of an earlier text. */
  stale: boolean;
  onReveal: (line: number) => void;
}

/** What the draft comes to, or what stands in its way. */
export function Plan({ preview, stale, onReveal }: Props): ReactNode {
  const { mistakes = [], plan } = preview ?? {};
  return (
    <section aria-label="Plan" aria-busy={stale} className={styles.plan}>
      <Row className={styles.planTitle}>
        <h2>{mistakes.length ? counted(mistakes.length, 'mistake') : 'Plan'}</h2>
        {plan?.scripted && <ScriptedBadge />}
        {stale && <Spinner />}
        <Spacer />
        {plan && <span className="faint small truncate">{BASES[plan.estimate.basis]}</span>}
      </Row>
      <div tabIndex={0} className={styles.planBody}>
        {mistakes.map(({ line, message }) => (
          <button
            key={`${line}${message}`}
            type="button"
            className={styles.mistake}
            onClick={() => onReveal(line)}
          >
            <CircleX />
            <span>{message}</span>
            <span className="faint small">Line {line}</span>
          </button>
        ))}
        {plan && <Figures {...plan} />}
      </div>
    </section>
  );
}

const BASES = {
  history: 'Estimated from earlier studies with these models',
  guess: 'A rough estimate, until these models have run a study',
};

function Figures({ jobs, arms, estimate: { tokens, seconds, usd } }: Planned): ReactNode {
  return (
    <>
      <div className={styles.figures}>
        <Stat label="Rollouts" value={formatCount(jobs.rollouts)} />
        <Stat label="Stages" value={formatCount(jobs.stages + jobs.selections + jobs.reflections)} />
        <Stat label="Tokens" value={`~${formatTokens(tokens)}`} />
        <Stat label="Model time" value={seconds === null ? 'Unknown' : `~${formatSeconds(seconds)}`} />
        <Stat label="Cost" value={usd === null ? 'Unknown' : usd ? `~${formatUsd(usd)}` : 'Free'} />
      </div>
      <Table label="Most jobs by arm" items={arms} keyOf={({ arm }) => arm} columns={COLUMNS} />
    </>
  );
}
