import { memo, type ReactNode } from 'react';
import { roleOf } from '../../ui/index.ts';
import type { Cursor } from '../address.ts';
import type { Comparison } from '../comparison.ts';
import { StepLine } from '../steps/StepLine.tsx';
import type { Board } from './boards.ts';
import styles from './lanes.module.css';
import { DEPARTURES } from './standings.ts';

/** Its identity never changes, so that scrolling draws only the rows that come into view. */
export interface RowActions {
  select: (cursor: Cursor) => void;
  toggleSubagent: (cursor: Cursor) => void;
}

interface Props {
  comparison: Comparison;
  board: Board;
  row: number;
  /** The lane that holds the cursor, if it is in this row, and the id to give that cell. */
  cursorLane: number | undefined;
  cursorId: string;
  actions: RowActions;
}

export const Cells = memo(function Cells({
  comparison,
  board,
  row,
  cursorLane,
  cursorId,
  actions,
}: Props): ReactNode {
  const leader = board.lanes.map((lane) => board.stepAt(row, lane)).find(Boolean);
  return board.lanes.map((index) => {
    const [lane, steps = [], step] = [
      comparison.lanes[index],
      comparison.steps[index],
      board.stepAt(row, index),
    ];
    const standing = board.standingAt(row, index);
    if (!lane || !step) {
      return (
        <div
          key={index}
          role="gridcell"
          aria-label="No step"
          className={styles.cell}
          data-standing={standing}
        />
      );
    }
    const at = { lane: index, seq: step.seq };
    const departure = DEPARTURES[standing];
    const isCursor = cursorLane === index;
    return (
      <div
        key={index}
        id={isCursor ? cursorId : undefined}
        role="gridcell"
        aria-selected={isCursor}
        className={styles.cell}
        data-tone={roleOf(lane.label) ?? 'neutral'}
        data-standing={standing}
        onClick={() => actions.select(at)}
      >
        {comparison.lanes.length > 1 && (
          <span className={styles.sign} title={departure?.text}>
            {departure && <departure.icon aria-label={departure.text} />}
          </span>
        )}
        <StepLine
          lane={lane}
          steps={steps}
          step={step}
          against={standing === 'similar' ? leader?.title : undefined}
          subagent={{
            open: !board.shut[index]?.includes(step.seq),
            toggle: () => actions.toggleSubagent(at),
          }}
        />
      </div>
    );
  });
});
