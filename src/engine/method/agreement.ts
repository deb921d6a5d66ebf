import { groupBy } from '../collections.pure.ts';
import type { Store } from '../store/store.ts';
import { readTree } from '../store/trees.ts';
import { type Extract, extractAll } from './observe.ts';
import type { Rollout } from './rollout.ts';

const FIGURE = /^-?\$?(0|[1-9]\d{0,2}(,?\d{3}){0,3})(\.\d+)?$/;

/** Rollouts in groups that delivered the same, the largest first. Each group keeps the order given. */
export async function agreeing<T extends Rollout>(
  store: Store,
  rollouts: readonly T[],
): Promise<[T, ...T[]][]> {
  const readings = new Map<string, string>();
  for (const tree of new Set(rollouts.map(({ deliverables }) => deliverables))) {
    const extracts = await extractAll(readTree(store, tree));
    // An image has no words to compare, so one that differs at all disagrees.
    readings.set(
      tree,
      JSON.stringify(extracts.map((each) => [each.path, each.isImage ? tree : gistOf(each)])),
    );
  }
  const groups = groupBy(rollouts, ({ deliverables }) => readings.get(deliverables));
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** Whether the rollouts delivered the same files with the same words, white space and the layout of JSON aside. */
export async function agree(store: Store, rollouts: readonly Rollout[]): Promise<boolean> {
  return (await agreeing(store, rollouts)).length === 1;
}

function gistOf({ path, text }: Extract): string {
  try {
    if (path.endsWith('.json')) return JSON.stringify(JSON.parse(text), canonical);
  } catch {
    // It is compared as any other text is.
  }
  return text.replace(/\s+/g, ' ').trim();
}

function canonical(_: string, value: unknown): unknown {
  // 18, 18.0, "18" and "$18" are one answer, and so are sums that differ by the order of their terms.
  const figure = typeof value === 'string' && FIGURE.test(value) ? Number(value.replace(/[$,]/g, '')) : value;
  if (typeof figure === 'number') return Number.isInteger(figure) ? figure : Number(figure.toPrecision(12));
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
