import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { MOST_LANES } from '../../../engine/trajectory/align.pure.ts';
import {
  Button,
  Callout,
  type Column,
  formatCount,
  formatDuration,
  formatScore,
  formatTokens,
  formatUsd,
  Row,
  ScriptedBadge,
  Scroll,
  Section,
  Table,
} from '../../ui/index.ts';
import type { Lane } from '../comparison.ts';
import { isResampled, tokensOf } from '../lanes/LaneHeader.tsx';
import type { Lanes } from '../lanes/useLanes.ts';
import { LaneTag } from '../LaneTag.tsx';
import styles from './panels.module.css';

interface Props {
  lanes: Lanes;
  arrange: (ids: string[]) => void;
}

const percent = (share: number | null | undefined): string =>
  typeof share === 'number' ? `${Math.floor(share * 100)}%` : '–';

/** The lanes in figures, how much of their difference is chance, and their notes. */
export function Summary({ lanes, arrange }: Props): ReactNode {
  const { lanes: all } = lanes.comparison;
  const [first] = all;
  const agreementOf = (lane: Lane): string => percent(lanes.survey.agreement[all.indexOf(lane)]);
  const columns: Column<Lane>[] = [
    {
      header: 'Lane',
      cell: (lane) => (
        <Row style={{ maxWidth: 240 }}>
          <LaneTag lane={lane} />
          {lane.scripted && <ScriptedBadge />}
        </Row>
      ),
    },
    {
      header: 'Model',
      grow: true,
      cell: ({ model, executor }) => [model, executor].filter(Boolean).join(' in '),
    },
    { header: 'Score', numeric: true, cell: ({ score }) => formatScore(score) },
    ...(all.length > 1
      ? [{ header: 'Actions shared with the first', numeric: true, cell: agreementOf }]
      : []),
    { header: 'Calls', numeric: true, cell: ({ totals }) => formatCount(totals.calls) },
    { header: 'Failed', numeric: true, cell: ({ totals }) => formatCount(totals.failures) },
    { header: 'Tokens', numeric: true, cell: (lane) => formatTokens(tokensOf(lane)) },
    { header: 'Cost', numeric: true, cell: ({ totals }) => formatUsd(totals.usd) },
    { header: 'Time', numeric: true, cell: ({ totals }) => formatDuration(totals.ms) },
  ];
  const resampled = first && all.find((lane) => isResampled(lane, first));
  const [twin] = first?.twins ?? [];
  const notes = all.flatMap((lane, index) => lane.notes.map((note) => ({ lane, index, note })));

  return (
    <Scroll>
      <Table label="Lanes" items={all} keyOf={({ trajectory }) => trajectory} columns={columns} />
      {first && resampled && (
        <Callout title="Sampling noise">
          {resampled.label} ran under the same harness as {first.label}, and they share{' '}
          {agreementOf(resampled)} of their actions. An edit that moves the agent no further than that may
          have done nothing. This is one pair, not an estimate.
        </Callout>
      )}
      {first && twin && !resampled && (
        <Callout
          title="How much of this is chance?"
          actions={
            <Button
              size="small"
              icon={Plus}
              disabled={all.length >= MOST_LANES}
              onClick={() => arrange([...all.map(({ id }) => id), twin.id])}
            >
              Add {twin.label}
            </Button>
          }
        >
          {twin.label} ran under the same harness as {first.label}, so whatever sets those two apart is
          sampling noise.
        </Callout>
      )}
      {notes.length > 0 && (
        <Section title="Notes">
          {notes.map(({ lane, index, note: { id, seq, text } }) => (
            <button
              key={id}
              type="button"
              className={styles.noteRow}
              onClick={() => lanes.select({ lane: index, seq })}
            >
              <LaneTag lane={lane} />
              <span className={styles.link}>step {seq}</span>
              <span className="truncate">{text}</span>
            </button>
          ))}
        </Section>
      )}
    </Scroll>
  );
}
