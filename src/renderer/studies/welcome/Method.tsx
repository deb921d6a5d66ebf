import type { ReactNode } from 'react';
import type { JobKind, PlannedJob } from '../../../engine/jobs/graph.pure.ts';
import { BoxContent, toneOf } from '../graph/Box.tsx';
import styles from '../graph/Graph.module.css';
import { Graph } from '../graph/Graph.tsx';
import { columnsOf } from '../graph/nodes.ts';

function step(
  kind: JobKind,
  label: string,
  caption: string,
  ...after: PlannedJob[]
): PlannedJob & { caption: string } {
  return { kind, label, caption, after };
}

const base = step('rollout', 'base', 'Try the task as is');
const invariant = step('propose', 'invariant', 'Edit how it works', base);
const domain = step('propose', 'domain', 'Edit what it knows', base);
const composed = step('compose', 'composed', 'Keep what helped', invariant, domain);
const COLUMNS = columnsOf([
  base,
  invariant,
  domain,
  composed,
  step('reflect', 'reflect', 'For the next task', composed),
]);

/** Harness² in one picture, drawn as a study will draw it. */
export function Method(): ReactNode {
  return (
    <Graph
      label="What Harness² does for each task"
      columns={COLUMNS}
      flow={() => ({ into: true, out: true })}
    >
      {(node, compact) => (
        <div className={styles.node} data-tone={toneOf(node)}>
          <BoxContent node={node} caption={compact ? undefined : node.first.caption} />
        </div>
      )}
    </Graph>
  );
}
