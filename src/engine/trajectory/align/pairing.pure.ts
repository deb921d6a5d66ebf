import { anchorsIn, type Keyed } from './anchors.pure.ts';
import { alignInBand, bestScore, type Box, type Pair, type Problem } from './band.pure.ts';

/** Up to this many rows × steps, which is nearly every real comparison, the pairing is the best there is. */
const EXACT_CELLS = 250_000;
/** Past it, how far from the diagonal between two anchors a partner is looked for. */
const REACH = 32;
/** Each level reads both lanes once, so this bounds the whole at a constant times their length. */
const LEVELS = 4;

/** Which steps of a new lane join which of the rows so far. Both rise strictly. */
export function pairWithRows(problem: Problem, guide: Keyed): Pair[] {
  const { rows, lane } = problem;
  const whole = { top: 0, bottom: rows.length, left: 0, right: lane.length };
  if (rows.length * lane.length <= EXACT_CELLS) return alignInBand(problem, whole, lane.length);

  const keyed = { keys: Int32Array.from(lane, ({ key }) => key), at: Int32Array.from(lane.keys()) };
  const holds = (row: number, place: number): boolean =>
    rows[row]?.some(({ key }) => key === lane[place]?.key) ?? false;
  const worth = (pairs: Pair[]): number =>
    pairs.reduce((total, [row, place]) => total + bestScore(rows[row], lane[place]), 0);

  function between(anchors: Pair[], box: Box, levels: number): Pair[] {
    const pairs: Pair[] = [];
    let { top, left } = box;
    const fill = (bottom: number, right: number): void => {
      if (top === bottom || left === right) return;
      for (const pair of solve({ top, bottom, left, right }, levels)) pairs.push(pair);
    };
    for (const anchor of anchors) {
      fill(...anchor);
      pairs.push(anchor);
      [top, left] = [anchor[0] + 1, anchor[1] + 1];
    }
    fill(box.bottom, box.right);
    return pairs;
  }

  function sameAtEnds({ top, bottom, left, right }: Box): Pair[] {
    const [start, end]: [Pair[], Pair[]] = [[], []];
    while (top < bottom && left < right && holds(top, left)) start.push([top++, left++]);
    while (top < bottom && left < right && holds(bottom - 1, right - 1)) end.push([--bottom, --right]);
    return start.concat(end.reverse());
  }

  function solve(box: Box, levels: number): Pair[] {
    const [height, width] = [box.bottom - box.top, box.right - box.left];
    const shorter = Math.min(height, width);
    if (shorter <= 2 * REACH) return alignInBand(problem, box, width);
    if (levels === 0) return alignInBand(problem, box, REACH);

    const ends = sameAtEnds(box);
    if (ends.length > 0) return between(ends, box, levels);
    const anchors = anchorsIn(guide, keyed, box);
    if (anchors.length === 0) return alignInBand(problem, box, REACH);
    const anchored = between(anchors, box, levels - 1);
    if (anchors.length * 10 > shorter) return anchored;
    // A few equal steps may be equal by chance, and would drag all the like ones apart.
    const banded = alignInBand(problem, box, REACH);
    return worth(banded) > worth(anchored) ? banded : anchored;
  }

  return solve(whole, LEVELS);
}
