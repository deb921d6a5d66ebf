import { memo, type PointerEvent, type ReactNode } from 'react';
import { formatCount, roleOf } from '../../ui/index.ts';
import type { Comparison } from '../comparison.ts';
import styles from './lanes.module.css';
import type { Survey } from './survey.ts';
import type { Lanes } from './useLanes.ts';

const MOST_COLUMNS = 400;
/** Out of 10 for each lane. */
const THICKNESS = 8;

/** A path through the columns that are set, a bar for each run of them. */
function barsOf(columns: Uint8Array, top: number, height: number): string {
  let path = '';
  for (let start = columns.indexOf(1); start >= 0;) {
    const end = columns.includes(0, start) ? columns.indexOf(0, start) : columns.length;
    path += `M${start} ${top}H${end}v${height}H${start}z`;
    start = columns.indexOf(1, end);
  }
  return path;
}

const Strips = memo(function Strips({
  comparison,
  survey,
}: {
  comparison: Comparison;
  survey: Survey;
}): ReactNode {
  const { lanes, steps, alignment } = comparison;
  const width = Math.max(1, Math.min(alignment.rows, MOST_COLUMNS));
  // Fewer lanes leave room above and below, so that a strip is never a slab.
  const height = Math.max(lanes.length, 4) * 10;
  return (
    <svg
      viewBox={`0 0 ${width} ${height}`}
      preserveAspectRatio="none"
      shapeRendering="crispEdges"
      aria-hidden
    >
      {lanes.map(({ trajectory, label }, lane) => {
        const [present, differs, failed] = [
          new Uint8Array(width),
          new Uint8Array(width),
          new Uint8Array(width),
        ];
        for (const [index, row] of survey.rowsOf[lane]?.entries() ?? []) {
          const column = Math.floor((row * width) / alignment.rows);
          present[column] = 1;
          if (survey.differing[row] && (lane === 0 || survey.standingAt(row, lane) !== 'same'))
            differs[column] = 1;
          if (steps[lane]?.[index]?.failed) failed[column] = 1;
        }
        const top = (height - lanes.length * 10) / 2 + lane * 10 + 1;
        return (
          <g key={trajectory} data-tone={roleOf(label) ?? 'neutral'}>
            <path className={styles.present} d={barsOf(present, top, THICKNESS)} />
            <path className={styles.differs} d={barsOf(differs, top, THICKNESS)} />
            <path className={styles.failed} d={barsOf(failed, top + THICKNESS / 2, THICKNESS / 2)} />
          </g>
        );
      })}
    </svg>
  );
});

/** Every lane from end to end, with its divergences and failures. Dragging along it scrubs. */
export function Minimap({ lanes, onScrub }: { lanes: Lanes; onScrub: () => void }): ReactNode {
  const { comparison, survey, row, selectRow, move } = lanes;
  const { rows } = comparison.alignment;

  function scrub({ currentTarget, clientX }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    onScrub();
    selectRow(Math.max(0, Math.min(rows - 1, Math.floor(((clientX - left) / width) * rows))));
  }

  return (
    <div
      role="slider"
      aria-label="Position"
      aria-valuemin={1}
      aria-valuemax={rows}
      aria-valuenow={row + 1}
      title={`Row ${formatCount(row + 1)} of ${formatCount(rows)}. Colour marks a divergence, and a red underline a failure.`}
      tabIndex={0}
      className={styles.minimap}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        scrub(event);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) scrub(event);
      }}
      onKeyDown={({ key }) =>
        move({ ArrowRight: 1, ArrowLeft: -1, End: Infinity, Home: -Infinity }[key] ?? 0)
      }
    >
      <Strips comparison={comparison} survey={survey} />
      <div className={styles.playhead} style={{ left: `${((row + 0.5) / Math.max(rows, 1)) * 100}%` }} />
    </div>
  );
}
