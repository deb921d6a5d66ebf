import type { Box, Pair } from './band.pure.ts';

/** The keys of one lane in order, and the row or place of each. */
export interface Keyed {
  keys: Int32Array;
  /** Rising. */
  at: Int32Array;
}

/** An agent repeats itself, so a run of steps is often unique where no single step is. */
const RUN_LENGTHS = [1, 4, 16];
const REPEATED = -1;

/**
 * The longest chain of runs that occur exactly once on each side of the box, as patience diff finds it.
 * `guide` is the aligned lane that is most like the new one.
 */
export function anchorsIn(guide: Keyed, lane: Keyed, box: Box): Pair[] {
  const [ours, theirs] = [within(guide, box.top, box.bottom), within(lane, box.left, box.right)];
  let best: Pair[] = [];
  for (const length of RUN_LENGTHS) {
    const chain = longestChain(uniqueMatches(ours, theirs, length));
    if (chain.length > best.length) best = chain;
    if (best.length * 2 > Math.min(ours.keys.length, theirs.keys.length)) break;
  }
  return best;
}

function within({ keys, at }: Keyed, from: number, to: number): Keyed {
  const [start, end] = [from, to].map((bound) => firstWhere(at.length, (index) => (at[index] ?? 0) >= bound));
  return { keys: keys.subarray(start, end), at: at.subarray(start, end) };
}

function uniqueMatches(ours: Keyed, theirs: Keyed, length: number): Pair[] {
  const theirRuns = runsOf(theirs.keys, length);
  const matches: Pair[] = [];
  for (const [hash, index] of runsOf(ours.keys, length)) {
    const other = theirRuns.get(hash) ?? REPEATED;
    if (index === REPEATED || other === REPEATED || ours.keys[index] !== theirs.keys[other]) continue;
    matches.push([ours.at[index] ?? 0, theirs.at[other] ?? 0]);
  }
  return matches;
}

/** Where each run starts, by its hash, in order. */
function runsOf(keys: Int32Array, length: number): Map<number, number> {
  const runs = new Map<number, number>();
  for (let start = 0; start + length <= keys.length; start++) {
    let hash = 0;
    for (let index = start; index < start + length; index++) {
      hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) + (keys[index] ?? 0);
    }
    runs.set(hash >> 0, runs.has(hash >> 0) ? REPEATED : start);
  }
  return runs;
}

interface Link {
  pair: Pair;
  before: Link | undefined;
}

/** The most matches whose places rise as their rows do. */
function longestChain(matches: Pair[]): Pair[] {
  const ends: Link[] = [];
  for (const pair of matches) {
    const length = firstWhere(ends.length, (index) => (ends[index]?.pair[1] ?? 0) > pair[1]);
    ends[length] = { pair, before: length > 0 ? ends[length - 1] : undefined };
  }
  const chain: Pair[] = [];
  for (let link = ends.at(-1); link; link = link.before) chain.push(link.pair);
  return chain.reverse();
}

/** The first index below `length` that passes a test which all later ones pass too, or else `length`. */
export function firstWhere(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
