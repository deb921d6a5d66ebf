import { NEVER, scoreOf, type Token } from './tokens.pure.ts';

/** A row of the lanes aligned so far, and the place of the new lane's token that joins it. */
export type Pair = readonly [row: number, place: number];

/** Part of a problem: rows from `top` up to `bottom`, against places from `left` up to `right`. */
export interface Box {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export interface Problem {
  /** The distinct tokens in each row so far. */
  rows: readonly (readonly Token[])[];
  lane: readonly Token[];
}

/** Paid once for each unpaired stretch, so that an insertion stays in one piece. */
const GAP_OPENING = 3;

// What a cell remembers of the best ways into it and out of it.
const PAIR_FOLLOWS_PAIR = 1;
const GAP_FOLLOWS_PAIR = 2;
const GAP_FROM_ABOVE = 4;

export function bestScore(row: readonly Token[] | undefined, token: Token | undefined): number {
  let best = NEVER;
  if (row && token) for (const member of row) best = Math.max(best, scoreOf(member, token));
  return best;
}

/**
 * Needleman–Wunsch with a cost for opening a gap, kept within `reach` places of the box's diagonal.
 * It is exact if the box is no wider than that, and takes time and memory in proportion to `reach` × rows.
 */
export function alignInBand({ rows, lane }: Problem, box: Box, reach: number): Pair[] {
  const [height, width] = [box.bottom - box.top, box.right - box.left];
  if (height === 0 || width === 0) return [];
  const firstOf = (i: number): number => Math.max(0, Math.floor((i * width) / height) - reach);
  const stride = Math.min(width, Math.ceil(width / height) + 2 * reach) + 1;
  const trace = new Uint8Array((height + 1) * stride);
  // The best score at each place of the latest row, for a pair to follow and for a gap to follow.
  const beforePair = new Float64Array(width + 1).fill(NEVER);
  const beforeGap = new Float64Array(width + 1).fill(NEVER);

  for (let i = 0; i <= height; i++) {
    const row = i === 0 ? undefined : rows[box.top + i - 1];
    const first = firstOf(i);
    const last = Math.min(width, first + stride - 1);
    let diagonal = i > 0 && first > firstOf(i - 1) ? (beforePair[first - 1] ?? NEVER) : NEVER;
    let beside = NEVER;
    for (let j = first; j <= last; j++) {
      const paired = j === 0 ? (i === 0 ? 0 : NEVER) : diagonal + bestScore(row, lane[box.left + j - 1]);
      const above = beforeGap[j] ?? NEVER;
      const gapped = Math.max(above, beside);
      trace[i * stride + j - first] =
        (paired > gapped ? PAIR_FOLLOWS_PAIR : 0) |
        (paired - GAP_OPENING > gapped ? GAP_FOLLOWS_PAIR : 0) |
        (above > beside ? GAP_FROM_ABOVE : 0);
      diagonal = beforePair[j] ?? NEVER;
      beforePair[j] = Math.max(paired, gapped);
      beforeGap[j] = beside = Math.max(paired - GAP_OPENING, gapped);
    }
  }

  const pairs: Pair[] = [];
  let asked = PAIR_FOLLOWS_PAIR;
  for (let [i, j] = [height, width]; i > 0 && j > 0;) {
    const cell = trace[i * stride + j - firstOf(i)] ?? 0;
    if (cell & asked) pairs.push([box.top + --i, box.left + --j]);
    else if (cell & GAP_FROM_ABOVE) i--;
    else j--;
    asked = cell & asked ? PAIR_FOLLOWS_PAIR : GAP_FOLLOWS_PAIR;
  }
  return pairs.reverse();
}
