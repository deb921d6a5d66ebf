import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
} from 'react';
import type { Cursor } from '../address.ts';
import { Fold } from '../Fold.tsx';
import { type Board, indexOfRow } from './boards.ts';
import { Cells, type RowActions } from './Cells.tsx';
import styles from './lanes.module.css';
import type { Lanes } from './useLanes.ts';
import type { Playback } from './usePlayback.ts';

const ROW_HEIGHT = 28;
const ROWS_DOWN: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

interface Props {
  lanes: Lanes;
  board: Board;
  playback: Playback;
}

/** A board's rows. It scrolls when the cursor moves, and never because a lane grew. */
export function Grid({ lanes, board, playback }: Props): ReactNode {
  const { comparison, cursor, selected } = lanes;
  const { stretches } = board;
  const cursorId = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: stretches.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });

  const holdsCursor = board.lanes.includes(cursor.lane);
  const lane = holdsCursor ? cursor.lane : (board.lanes[0] ?? 0);
  const seq = selected[lane]?.seq ?? 1;
  const current = indexOfRow(board, board.rowOf(lane, seq));

  // Kept apart from the element's own, which the browser has clamped by the time that fewer rows are drawn.
  const offset = useRef(0);
  const scrollTo = useEffectEvent((top: number) => {
    scroller.current?.scrollTo({ top });
    offset.current = scroller.current?.scrollTop ?? 0;
  });

  // A running lane adds rows and folds others, above the view too. The step at the top stays there.
  const shown = useRef(board);
  useLayoutEffect(() => {
    const top = Math.floor(offset.current / ROW_HEIGHT);
    const anchor = firstStepIn(shown.current, top);
    shown.current = board;
    const shift =
      anchor && offset.current > 0 ? indexOfRow(board, board.rowOf(anchor.lane, anchor.seq)) - top : 0;
    if (shift !== 0) scrollTo(offset.current + shift * ROW_HEIGHT);
  }, [board]);

  const reveal = useEffectEvent((element: HTMLElement) => {
    const { scrollTop, clientHeight } = element;
    const [top, margin] = [current * ROW_HEIGHT, Math.min(ROW_HEIGHT, clientHeight / 4)];
    const nearest = Math.min(top - margin, Math.max(scrollTop, top + ROW_HEIGHT + margin - clientHeight));
    const isFar = Math.abs(nearest - scrollTop) > 3 * ROW_HEIGHT;
    scrollTo(isFar ? top - Math.floor(clientHeight / 3 / ROW_HEIGHT) * ROW_HEIGHT : nearest);
  });
  const { folded } = lanes.options;
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    reveal(element);
    // A split pane takes its size a frame after it appears.
    const frame = requestAnimationFrame(() => reveal(element));
    return () => cancelAnimationFrame(frame);
  }, [lane, seq, folded]);

  useEffect(() => {
    const { activeElement, body } = document;
    if (holdsCursor && (activeElement === body || activeElement?.matches('[role=grid]')))
      scroller.current?.focus({ preventScroll: true });
  }, [holdsCursor]);

  // Six lanes may be wider than the window.
  useEffect(() => {
    document.getElementById(cursorId)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [cursorId, cursor.lane]);

  const latest = useRef(lanes);
  useLayoutEffect(() => {
    latest.current = lanes;
  });
  const actions = useMemo<RowActions>(
    () => ({
      select: (at) => latest.current.select(at),
      toggleSubagent: (at) => latest.current.toggleSubagent(at),
    }),
    [],
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.altKey || event.ctrlKey || event.metaKey) return;
    const by = ROWS_DOWN[event.key];
    if (by) lanes.move(by);
    else if (event.key === 'ArrowLeft') lanes.moveAcross(-1);
    else if (event.key === 'ArrowRight') lanes.moveAcross(1);
    else if (event.key === 'Enter') lanes.toggleSubagent(cursor);
    else return;
    playback.pause();
    event.preventDefault();
  }

  const items = virtual.getVirtualItems();
  return (
    <div
      ref={scroller}
      role="grid"
      aria-label={`Steps of ${board.lanes.map((each) => comparison.lanes[each]?.label).join(', ')}`}
      aria-rowcount={stretches.length}
      aria-activedescendant={
        holdsCursor && items.some(({ index }) => index === current) ? cursorId : undefined
      }
      tabIndex={0}
      className={styles.scroller}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => (offset.current = currentTarget.scrollTop)}
      onWheel={playback.pause}
      onPointerDown={playback.pause}
    >
      <div role="presentation" style={{ height: virtual.getTotalSize() }} />
      {items.map(({ index, start }) => {
        const { from = 0, to = 0, folded: isFold } = stretches[index] ?? {};
        const place = { role: 'row', 'aria-rowindex': index + 1, style: { top: start } };
        return isFold ? (
          <div key={from} {...place} className={styles.folded}>
            <div role="gridcell">
              <Fold count={to - from} noun="step" onOpen={() => lanes.openFold(from)} />
            </div>
          </div>
        ) : (
          <div
            key={from}
            {...place}
            className={styles.row}
            data-current={index === current || undefined}
            data-ahead={(playback.mode === 'playing' && holdsCursor && index > current) || undefined}
          >
            <Cells
              comparison={comparison}
              board={board}
              row={from}
              cursorLane={holdsCursor && index === current ? lane : undefined}
              cursorId={cursorId}
              actions={actions}
            />
          </div>
        );
      })}
    </div>
  );
}

function firstStepIn(board: Board, index: number): Cursor | undefined {
  const row = board.stretches[index]?.from ?? -1;
  return board.lanes.flatMap((lane) => {
    const step = board.stepAt(row, lane);
    return step ? { lane, seq: step.seq } : [];
  })[0];
}
