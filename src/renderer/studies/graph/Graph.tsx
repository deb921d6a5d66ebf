import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import type { PlannedJob } from '../../../engine/jobs/graph.pure.ts';
import styles from './Graph.module.css';
import { layOut } from './layout.ts';
import { headingOf, type Node } from './nodes.ts';

interface Props<Job extends PlannedJob> {
  label: string;
  columns: readonly Node<Job>[][];
  /** Whether work has flowed into a node, and out of it. A wire that has carried none is dashed. */
  flow: (node: Node<Job>) => { into: boolean; out: boolean };
  children: (node: Node<Job>, compact: boolean) => ReactNode;
}

const MOVES: Record<string, [columns: number, rows: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Boxes in columns, wired together, at whatever width there is. Arrow keys move between boxes that are buttons. */
export function Graph<Job extends PlannedJob>({ label, columns, flow, children }: Props<Job>): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [available, setAvailable] = useState(0);
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    setAvailable(element.clientWidth);
    const observer = new ResizeObserver(() => setAvailable(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const layout = layOut(
    columns.map(({ length }) => length),
    available,
  );
  const placed = layout.columns.map((column, index) => ({ ...column, nodes: columns[index] ?? [] }));
  const wires = placed.flatMap(({ nodes, boxes, trunk }) => {
    const flows = nodes.map(flow);
    return [
      { path: trunk, used: flows.some(({ into }) => into) },
      ...boxes.flatMap(({ into, out }, row) => [
        { path: into, used: flows[row]?.into },
        { path: out, used: flows[row]?.out },
      ]),
    ];
  });
  const pathOf = (used: boolean): string =>
    wires.flatMap((wire) => (wire.used === used ? wire.path : [])).join('');

  function move(event: KeyboardEvent, column: number, row: number): void {
    const by = MOVES[event.key];
    const target = by && columns[column + by[0]];
    if (!target || event.altKey) return;
    event.preventDefault();
    // The columns are centred on one line, so the box that is level with this one is not in the same row.
    const level = row + by[1] + Math.trunc((target.length - (columns[column]?.length ?? 0)) / 2);
    const next = target[Math.max(0, Math.min(target.length - 1, level))];
    const button = frame.current?.querySelector<HTMLElement>(`[data-node="${next?.label ?? ''}"] > button`);
    if (button === document.activeElement) return;
    button?.focus();
    button?.click();
  }

  return (
    <div ref={frame} role="group" aria-label={label} className={styles.frame}>
      <div className={styles.graph} style={{ width: layout.width, height: layout.height }}>
        <svg aria-hidden width={layout.width} height={layout.height}>
          <path className={styles.unused} d={pathOf(false)} />
          <path d={pathOf(true)} />
        </svg>
        {placed.map(({ x, headingY, nodes, boxes }, column) => [
          <div key="heading" className={styles.heading} style={{ left: x, top: headingY }}>
            {nodes[0] && headingOf(nodes[0])}
          </div>,
          ...nodes.map((node, row) => (
            <div
              key={node.label}
              data-node={node.label}
              className={styles.place}
              style={{ left: x, top: boxes[row]?.y, ...layout.box }}
              onKeyDown={(event) => move(event, column, row)}
            >
              {children(node, layout.compact)}
            </div>
          )),
        ])}
      </div>
    </div>
  );
}
