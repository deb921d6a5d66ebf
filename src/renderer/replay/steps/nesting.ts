import type { OutlineStep } from '../comparison.ts';

export interface Nesting {
  /** By a step's index: how many subagents deep it is, and how many steps its subagents took. */
  depths: Uint16Array;
  descendants: Uint32Array;
}

const bySteps = new WeakMap<readonly OutlineStep[], Nesting>();

export function nestingOf(steps: readonly OutlineStep[]): Nesting {
  const known = bySteps.get(steps);
  if (known) return known;

  const [depths, descendants] = [new Uint16Array(steps.length), new Uint32Array(steps.length)];
  // A parent always comes before its children.
  for (const { seq, parent } of steps) if (parent) depths[seq - 1] = (depths[parent - 1] ?? 0) + 1;
  for (const { seq, parent } of steps.toReversed()) {
    if (parent) descendants[parent - 1] = (descendants[parent - 1] ?? 0) + (descendants[seq - 1] ?? 0) + 1;
  }
  bySteps.set(steps, { depths, descendants });
  return { depths, descendants };
}

/** The steps that started the subagents which a step is in, nearest first. */
export function ancestorsOf(steps: readonly OutlineStep[], seq: number): number[] {
  const ancestors: number[] = [];
  for (let at = steps[seq - 1]?.parent; at; at = steps[at - 1]?.parent) ancestors.push(at);
  return ancestors;
}
