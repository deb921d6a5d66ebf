import { useQuery } from '@tanstack/react-query';
import { Bell } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeActivity } from '../../../engine/models/activity.pure.ts';
import {
  Ago,
  api,
  Button,
  counted,
  formatCount,
  formatSeconds,
  formatTokens,
  formatUsd,
  Meter,
  paced,
  Popover,
  Row,
  StatusItem,
} from '../../ui/index.ts';
import styles from './Study.module.css';
import type { Study } from './StudyPage.tsx';

/** Grading is no job, so it goes on after the estimate has run out. */
const timeLeft = (seconds: number): string =>
  seconds < 1 ? 'Finishing' : `About ${formatSeconds(seconds)} left`;

/** Time left and budgets where it stands, and the counts in the status bar. */
export function Progress({ study: { id, status, manifest } }: { study: Study }): ReactNode {
  const { data } = useQuery(api.studies.progress.queryOptions({ input: { id }, meta: paced }));
  if (!data) return null;
  const { rollouts, stages, tokens, usd, estimated, secondsLeft, running, models } = data;
  const { limits } = manifest.spec;
  const isRunning = status === 'running';
  const count = (noun: string, { done, total }: typeof rollouts): string | false =>
    total > 0 && `${noun} ${formatCount(done)}/${formatCount(total)}`;
  const figures = [
    count('rollouts', rollouts),
    count('stages', stages),
    tokens !== null && `${estimated ? 'about ' : ''}${formatTokens(tokens)} tokens`,
    usd !== 0 && (usd === null ? 'cost unknown' : formatUsd(usd)),
    ...(isRunning ? [`${running.length} running`, ...describeActivity(models)] : []),
  ];

  return (
    <Row gap={4} className={styles.progress}>
      {isRunning && <Notices id={id} />}
      {limits.tokens !== undefined && (
        <Gauge label="Token budget" value={tokens ?? 0} max={limits.tokens}>
          {formatTokens(tokens)} of {formatTokens(limits.tokens)} tokens
        </Gauge>
      )}
      {limits.usd !== undefined && (
        <Gauge label="Dollar budget" value={usd ?? 0} max={limits.usd}>
          {formatUsd(usd)} of {formatUsd(limits.usd)}
        </Gauge>
      )}
      {status !== 'done' && status !== 'partial' && (
        <Gauge label="Progress" value={rollouts.done + stages.done} max={rollouts.total + stages.total}>
          {isRunning && secondsLeft !== null
            ? timeLeft(secondsLeft)
            : `${formatCount(rollouts.done + stages.done)} of ${counted(rollouts.total + stages.total, 'job')}`}
        </Gauge>
      )}
      <StatusItem>{figures.filter(Boolean).join(' · ')}</StatusItem>
    </Row>
  );
}

function Gauge({
  children,
  ...meter
}: {
  label: string;
  value: number;
  max: number;
  children: ReactNode;
}): ReactNode {
  return (
    <Row>
      <span className="tabular">{children}</span>
      <Meter {...meter} />
    </Row>
  );
}

/** Retries and the like, from a study that this process runs. */
function Notices({ id }: { id: string }): ReactNode {
  const { data: notices = [] } = useQuery(api.studies.notices.queryOptions({ input: { id }, meta: paced }));
  const latest = notices.at(-1);
  if (!latest) return null;
  return (
    <Popover
      label="Notices"
      trigger={
        <Button variant="ghost" size="small" icon={Bell}>
          <span className={`${styles.latest} truncate`}>{latest.text}</span>
        </Button>
      }
    >
      <ol tabIndex={0} className={styles.notices}>
        {notices.toReversed().map(({ at, text }, index) => (
          <li key={index}>
            <span className="faint">
              <Ago time={at} />
            </span>
            {text}
          </li>
        ))}
      </ol>
    </Popover>
  );
}
