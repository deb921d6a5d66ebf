// How often a report names a winner between simulated arms: when they are equal, and when one is better.
import { seededRandom } from '../src/engine/random.ts';
import { chanceOfNoGain, RISK } from '../src/engine/study/report/statistics.ts';
import { GAPS } from '../tests/study/simulated-scores.ts';

const STUDIES = 5000;

function winners(name: keyof typeof GAPS, tasks: number, gain: number) {
  const random = seededRandom(`${name} ${tasks} ${gain}`);
  let found = 0;
  for (let study = 0; study < STUDIES; study++) {
    const gaps = Array.from({ length: tasks }, () => GAPS[name](random, gain));
    const sides = gain ? [gaps] : [gaps, gaps.map((gap) => -gap)];
    if (sides.some((side) => chanceOfNoGain(side) < RISK)) found++;
  }
  return `${((100 * found) / STUDIES).toFixed(1)}%`;
}

const table = (columns: number[], cell: (name: keyof typeof GAPS, column: number) => string) =>
  console.table(
    Object.fromEntries(
      (Object.keys(GAPS) as (keyof typeof GAPS)[]).map((name) => [
        name,
        Object.fromEntries(columns.map((column) => [column, cell(name, column)])),
      ]),
    ),
  );

console.log(`False winners in ${STUDIES} studies of equal arms, by the number of tasks:`);
table([3, 6, 8, 12, 24, 50, 100], (name, tasks) => winners(name, tasks, 0));
console.log('True winners at 24 tasks, by the gain in points:');
table([10, 20, 30], (name, points) => winners(name, 24, points / 100));
