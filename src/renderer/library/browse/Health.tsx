import { useQuery } from '@tanstack/react-query';
import { scaleLinear } from 'd3-scale';
import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  api,
  Card,
  Columns,
  EmptyState,
  formatCount,
  formatScore,
  formatTime,
  paced,
  Loaded,
  Scroll,
  Section,
  Stat,
} from '../../ui/index.ts';
import styles from './Browse.module.css';

export function Health({ library }: { library?: string }): ReactNode {
  const health = useQuery(api.library.health.queryOptions({ input: { library }, meta: paced }));
  return (
    <Loaded query={health}>
      {({ lessons, active, pending, offered, read, shareRead, refusals, alwaysOn, history }) =>
        lessons === 0 ? (
          <EmptyState icon={Activity} title="Nothing to measure yet">
            This library has no lessons.
          </EmptyState>
        ) : (
          <Scroll>
            <Card>
              <Columns>
                <Stat
                  label="In use"
                  value={formatCount(active)}
                  detail={`of ${formatCount(lessons)}; ${formatCount(pending)} not reviewed`}
                />
                <Stat
                  label="Ever read"
                  value={formatScore(shareRead)}
                  detail={`${formatCount(read)} read, ${formatCount(offered)} offered`}
                />
                <Stat
                  label="Always-on text added"
                  value={formatCount(alwaysOn.mean)}
                  detail={`characters on average; at most ${formatCount(alwaysOn.most)}`}
                />
                <Stat
                  label="Proposals sent back"
                  value={formatCount(refusals)}
                  detail="for rebuilding something retired"
                />
              </Columns>
            </Card>
            <div className={styles.charts}>
              <Section title="Size" description="Lessons in use, over time.">
                <StepChart label="Lessons in use" points={history.map(({ at, size }) => [at, size])} />
              </Section>
              <Section
                title="Always-on growth"
                description="Characters that a lesson adds to every turn, on average."
              >
                <StepChart
                  label="Always-on characters added"
                  points={history.map(({ at, alwaysOn }) => [at, alwaysOn ?? 0])}
                />
              </Section>
            </div>
          </Scroll>
        )
      }
    </Loaded>
  );
}

/** The last value runs on for a tenth of the width, so that it shows. */
const RUN = 90;
const HOUR = 3_600_000;

function StepChart({ label, points }: { label: string; points: [at: number, value: number][] }): ReactNode {
  const [[first = 0] = [], [last = 0, latest = 0] = []] = [points[0], points.at(-1)];
  const values = points.map(([, value]) => value);
  const x = scaleLinear([first, Math.max(last, first + 1)], [0, RUN]);
  const y = scaleLinear([Math.min(0, ...values), Math.max(1, ...values)], [100, 0]).nice(4);
  const timeOf = (at: number): string =>
    last - first < HOUR ? new Date(at).toLocaleTimeString() : formatTime(at);
  const line = `M0,${y(0)}${points.map(([at, value]) => `H${x(at)}V${y(value)}`).join('')}H100`;
  return (
    <figure className={styles.chart} role="img" aria-label={`${label}: now ${formatCount(latest)}`}>
      <div className={styles.plot}>
        {y
          .ticks(4)
          .filter(Number.isInteger)
          .map((tick) => (
            <div key={tick} className={styles.rule} style={{ top: `${y(tick)}%` }}>
              <span>{formatCount(tick)}</span>
            </div>
          ))}
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <path d={`${line}V${y(0)}Z`} className={styles.area} />
          <path d={line} className={styles.line} />
        </svg>
      </div>
      <figcaption>
        <span>{timeOf(first)}</span>
        <span>{timeOf(last)}</span>
      </figcaption>
    </figure>
  );
}
