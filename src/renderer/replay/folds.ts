/** Rows from `from` up to `to`: a single one, or a stretch that is folded away. */
export interface Stretch {
  from: number;
  to: number;
  folded: boolean;
}

const CONTEXT = 2;
const SHORTEST_FOLD = 3;

/** Folds the middle of each long run of quiet rows, unless one of the `opened` rows is in it. */
export function foldRows(
  rows: number,
  isQuiet: (row: number) => boolean,
  opened: readonly number[],
): Stretch[] {
  const stretches: Stretch[] = [];
  for (let row = 0; row < rows;) {
    let end = row;
    while (end < rows && isQuiet(end)) end++;
    const [from, to] = [row + CONTEXT, end - CONTEXT];
    const folds = to - from >= SHORTEST_FOLD && !opened.some((open) => open >= from && open < to);
    for (; row <= end && row < rows; row++) {
      if (folds && row === from) stretches.push({ from, to: (row = to), folded: true });
      stretches.push({ from: row, to: row + 1, folded: false });
    }
  }
  return stretches;
}
