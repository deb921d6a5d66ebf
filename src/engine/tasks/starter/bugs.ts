import type { Random } from '../../random.ts';
import { between, sample, times } from './draw.ts';
import { type Domain, type Instance, lines, starterResource } from './instance.ts';

interface Bug {
  /** Of the function, and of its module in resources/starter/bugs. */
  name: string;
  /** The one symptom that the prompt gives away. */
  report: string;
  /** Argument lists that between them try every rule in the docstring. */
  calls(draw: Draw): unknown[][];
}

interface Draw {
  /** Distinct numbers from 10 to 99, in rising order. */
  numbers(count: number): number[];
  number(low: number, high: number): number;
  /** Distinct lower-case words. */
  words(): [string, string, string];
}

const WORDS = ['amber', 'bridle', 'canter', 'fence', 'girth', 'meadow', 'rein', 'saddle', 'stable', 'trot'];
const HIDDEN_DEFECTS = 2;

/** A correct line, then the wrong one that can take its place. */
const DEFECT = /^(?<indent> *)(?<right>.*?) {2}# (?<kind>reported|hidden): (?<wrong>.*)$/;

const BUGS: Bug[] = [
  {
    name: 'median',
    report: 'median([3, 1, 2]) should be 2',
    calls: (draw) => [
      [[100, ...draw.numbers(4)]],
      [[...draw.numbers(2), 1]],
      [[1, 2 * draw.number(1, 9), 2 * draw.number(10, 19) + 1, 50]],
      [[0, 0, ...draw.numbers(3)]],
      [[]],
      [[null]],
    ],
  },
  {
    name: 'slugify',
    report: 'slugify("Big Sale", 20) should be "big-sale"',
    calls: (draw) => {
      const [a, b, c] = draw.words();
      return [
        [`${a.toUpperCase()} ${b}`, 40],
        [`${b} ${c.toUpperCase()}`, 40],
        [`${a} -- ${c}`, 40],
        [`${b}, ${draw.number(10, 99)}`, 40],
        [`${c} ${a}`, c.length + 1],
        ['?', 40],
      ];
    },
  },
  {
    name: 'paginate',
    report: 'paginate([7, 8, 9], 1, 2)["items"] should be [7, 8]',
    calls: (draw) => [
      [draw.numbers(6), 1, 3],
      [draw.numbers(8), 2, 2],
      [draw.numbers(7), 3, 3],
      [[], 1, draw.number(2, 9)],
      [draw.numbers(4), 0, 2],
      [draw.numbers(4), 2, 2],
    ],
  },
  {
    name: 'merge_ranges',
    report: 'merge_ranges([[5, 6], [1, 2]]) should be [[1, 2], [5, 6]]',
    calls: (draw) => {
      const [a, b, c, d] = draw.numbers(4);
      const pairs = (...ends: unknown[]): unknown[] => [
        times(ends.length / 2, (i) => ends.slice(2 * i, 2 * i + 2)),
      ];
      return [pairs(c, d, a, b), pairs(b, d, a, c), pairs(a, b, b, c), pairs(a, d, b, c), pairs(d, a)];
    },
  },
  {
    name: 'parse_duration',
    report: 'parse_duration("1h30m") should be 5400',
    calls: (draw) => [
      [`${draw.number(1, 9)}h${draw.number(10, 59)}m`],
      [`${draw.number(1, 9)}m ${draw.number(10, 59)}s`],
      [`${draw.number(2, 9)}d`],
      [`${draw.number(2, 9)}H`],
      [`${draw.number(2, 9)}m and more`],
      [''],
    ],
  },
  {
    name: 'split_bill',
    report: 'the shares of split_bill(100, ["a", "b", "c"]) should add up to 100',
    calls: (draw) => {
      const [a, b, c] = draw.words().sort();
      return [
        [3 * draw.number(100, 999) + 1, [a, b, c]],
        [3 * draw.number(100, 999) + 2, [c, b, a]],
        [2 * draw.number(100, 999), [a, b, a]],
        [-2 * draw.number(100, 999) - 1, [a, b]],
        [draw.number(100, 999), []],
      ];
    },
  },
  {
    name: 'compare_versions',
    report: 'compare_versions("1.10", "1.9") should be 1',
    calls: (draw) => {
      const major = draw.number(1, 8);
      return [
        [`${major}.${draw.number(10, 19)}`, `${major}.${draw.number(2, 9)}`],
        [`${major}.0.${draw.number(2, 9)}`, `${major}.0.${draw.number(10, 19)}`],
        [`${major}.2`, `${major}.2.0`],
        [`v${major}.1`, `${major}.1`],
        [`${major}.3-rc`, `${major}.3`],
      ];
    },
  },
  {
    name: 'top_words',
    report: 'top_words("b a b", 1) should be ["b"]',
    calls: (draw) => {
      const [a, b, c] = draw.words().sort();
      return [
        [`${a} ${c} ${b} ${c} ${b} ${c}`, 2],
        [`${b} ${a} ${b}`, 5],
        [`${c} ${b} ${a}`, 2],
        [`${b.toUpperCase()} ${b}`, 2],
        [`${a}'s`, 1],
      ];
    },
  },
];

export const bugs: Domain = Object.fromEntries(
  BUGS.map((bug, index) => [`bug-${index + 1}`, (random: Random) => bugTask(bug, random)]),
);

function bugTask(bug: Bug, random: Random): Instance {
  const file = `${bug.name}.py`;
  const source = starterResource('bugs', file).trimEnd().split('\n');
  const marked = (kind: string): string[] =>
    source.filter((line) => DEFECT.exec(line)?.groups?.kind === kind);
  const planted = [...marked('reported'), ...sample(random, marked('hidden'), HIDDEN_DEFECTS)];
  const moduleWith = (defects: string[]): string =>
    lines(
      source.map((line) =>
        line.replace(DEFECT, defects.includes(line) ? '$<indent>$<wrong>' : '$<indent>$<right>'),
      ),
    );
  const calls = bug.calls({
    numbers: (count) =>
      sample(
        random,
        times(90, (i) => 10 + i),
        count,
      ).sort((a, b) => a - b),
    number: (low, high) => between(random, low, high),
    words: () => sample(random, WORDS, 3) as [string, string, string],
  });
  return {
    prompt:
      `inputs/${file} is faulty: for example, ${bug.report}.\n\n` +
      `Write a corrected copy to output/${file} that does what its docstring says. ` +
      `Keep it plain Python: no files, no introspection, and no imports but collections, math, re, string and typing.`,
    inputs: { [file]: moduleWith(planted) },
    grading: {
      'check.py': starterResource('check_function.py'),
      'confined.py': starterResource('confined.py'),
      'calls.json': JSON.stringify({ name: bug.name, calls }),
      'reference.py': moduleWith([]),
    },
  };
}
