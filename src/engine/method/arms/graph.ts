import type { JobName, PlannedJob } from '../../jobs/graph.pure.ts';
import { type Arm, keepsLessons } from '../arm.ts';
import { upTo } from '../rollout.ts';

/** Draws an arm's graph. Each method returns the jobs that it added, for later ones to wait on. */
export class Graph {
  readonly jobs: PlannedJob[] = [];

  add(kind: JobName['kind'], label: string, after: JobName[]): JobName[] {
    this.jobs.push({ kind, label, after });
    return [{ kind, label }];
  }

  bases(k: number): JobName[] {
    return upTo(k).flatMap((i) => this.add('rollout', `base${i}`, []));
  }

  /** An editing stage, and the rollout that tries its harness. */
  probed(kind: 'propose' | 'compose', label: string, after: JobName[]): JobName[] {
    return this.add('rollout', label, this.add(kind, label, after));
  }

  /** A lone candidate needs no selector. */
  select(candidates: JobName[]): JobName[] {
    return candidates.length > 1 ? this.add('select', 'select', candidates) : candidates;
  }

  reflect(arm: Arm, after: JobName[]): void {
    if (keepsLessons(arm)) this.add('reflect', 'reflect', after);
  }
}

export function draw(sketch: (graph: Graph) => unknown): PlannedJob[] {
  const graph = new Graph();
  sketch(graph);
  return graph.jobs;
}
