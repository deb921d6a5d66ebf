import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../src/engine/random.ts';
import {
  alignLines,
  type Alignment,
  alignSteps,
  placeAt,
  relationAt,
} from '../../src/engine/trajectory/align.pure.ts';
import { alignInBand, bestScore } from '../../src/engine/trajectory/align/band.pure.ts';
import { tokenize } from '../../src/engine/trajectory/align/tokens.pure.ts';
import type { OutlineStep } from '../../src/engine/trajectory/outline.pure.ts';

/** "tool: arguments => output", where "said", "system" and "user" are not tools. */
function lane(actions: string[]) {
  return actions.map((action, index) => {
    const [, tool = 'bash', title = '', output = ''] = /^(?:(\w+): )?(.*?)(?: => (.*))?$/.exec(action)!;
    const kind = { said: 'message', system: 'system', user: 'user' }[tool] ?? 'call';
    const hashes = { textHash: title, argsHash: title, outputHash: output };
    return { seq: index + 1, parent: null, kind, tool, title, ...hashes } as OutlineStep;
  });
}

const aligned = (...lanes: string[][]) => alignSteps(lanes.map(lane));
const range = (length: number) => Array.from({ length }, (_, index) => index);
const column = (alignment: Alignment, at: number) =>
  range(alignment.rows).map((row) => placeAt(alignment, row, at));
const relations = (alignment: Alignment, at: number) =>
  range(alignment.rows).map((row) => relationAt(alignment, row, at));

function drawn(seed: number, length: number, vocabulary: number, word = 'w') {
  const random = seededRandom(BigInt(seed));
  return range(length).map(
    () => `${['bash', 'read', 'said'][random.below(3)]}: ${word}${random.below(vocabulary)}`,
  );
}

describe('relations', () => {
  test('tells apart the same call, another output, a like call, another call and a gap', () => {
    const alignment = aligned(
      [
        'ls => a',
        'date => 1',
        'python sum.py --in q1.csv',
        'pwd',
        'read: notes.md',
        'id',
        'rm x',
        'said: Done',
      ],
      [
        'skill: sums',
        'ls => a',
        'date => 2',
        'python sum.py --in q2.csv',
        'pwd',
        'write: a.txt',
        'id',
        'said: Done',
      ],
    );
    expect(relations(alignment, 1).join(' ')).toBe('extra same outcome similar same different same gap same');
  });

  test('pairs a call with the one most like it, not the nearest', () => {
    const alignment = aligned(['head -5 inputs/ledger.csv'], ['ls -la', 'head -20 inputs/ledger.csv', 'pwd']);
    expect(column(alignment, 0)).toEqual([0, 1, 0]);
  });

  test('takes one executor’s shell for another’s', () => {
    expect(
      relations(aligned(['bash: ls -la'], ['exec_command: pwd', 'exec_command: ls -la', 'read: a']), 1)[1],
    ).toBe('similar');
  });

  test('finds like calls in text without spaces', () => {
    expect(column(aligned(['検索する 売上の合計'], ['ls', '検索する 売上の平均', 'pwd']), 0)).toEqual([
      0, 1, 0,
    ]);
  });

  test('pairs prompts whatever they say, and never a reply with a call', () => {
    const alignment = aligned(['system: Be brief', 'ls'], ['system: Check twice', 'said: ls']);
    expect(relations(alignment, 1)).toEqual(['outcome', 'gap', 'extra']);
  });

  test('lines up what later lanes share and the first lacks', () => {
    const alignment = aligned(['a', 'z'], ['a', 'skill: s', 'z'], ['a', 'read: r', 'skill: s', 'z']);
    expect(column(alignment, 1)).toEqual([1, 0, 2, 3]);
  });

  test('keeps an insertion in one piece among repeated steps', () => {
    expect(column(aligned(['a', 'b', 'c'], ['a', 'x', 'b', 'y', 'b', 'c']), 0)).toEqual([1, 0, 0, 0, 2, 3]);
  });

  test('aligns lines, and lanes with nothing in them', () => {
    expect(relations(alignLines([['a,1', 'b,2,x'], ['b,3,x'], []]), 1)).toEqual(['gap', 'similar']);
    expect(alignLines([])).toEqual({ lanes: 0, rows: 0, places: [], relations: [] });
  });
});

describe('properties', () => {
  const shape = (longest: number) =>
    fc.record({ seed: fc.nat(3), length: fc.nat(longest), vocabulary: fc.constantFrom(1, 3, 50, 1e6) });

  test.each([
    ['short', 30, 300],
    ['long', 2500, 25],
  ])('keeps every step of %s lanes once and in order', (_, longest, numRuns) => {
    fc.assert(
      fc.property(fc.array(shape(longest), { minLength: 2, maxLength: 6 }), (shapes) => {
        const alignment = aligned(
          ...shapes.map(({ seed, length, vocabulary }) => drawn(seed, length, vocabulary)),
        );
        const columns = shapes.map((_, at) => column(alignment, at));
        expect(columns.map((places) => places.filter(Boolean).join())).toEqual(
          shapes.map(({ length }) =>
            range(length + 1)
              .slice(1)
              .join(),
          ),
        );
        expect(range(alignment.rows).every((row) => columns.some((places) => places[row]))).toBe(true);
      }),
      { numRuns },
    );
  });

  test.each([
    ['short', 60, 6, 200],
    ['long', 3000, 300, 15],
  ])('finds insertions and deletions planted in %s lanes', (_, length, longestEdit, numRuns) => {
    const edit = fc.record({ at: fc.nat(length - 1), size: fc.integer({ min: 1, max: longestEdit }) });
    const edits = fc.record({
      cuts: fc.array(edit, { maxLength: 3 }),
      adds: fc.array(edit, { maxLength: 3 }),
    });
    fc.assert(
      fc.property(fc.array(edits, { minLength: 1, maxLength: 5 }), (variants) => {
        const original = range(length).map((index) => `step${index}`);
        const lanes = variants.map(({ cuts, adds }, variant) =>
          original.flatMap((step, index) => [
            ...adds.flatMap(({ at, size }) =>
              at === index ? range(size).map((n) => `read: v${variant}n${n}`) : [],
            ),
            ...(cuts.some(({ at, size }) => index >= at && index < at + size) ? [] : [step]),
          ]),
        );
        const alignment = aligned(original, ...lanes);
        const homes = column(alignment, 0);
        for (const [variant, steps] of lanes.entries()) {
          const found = relations(alignment, variant + 1);
          const kept = homes.flatMap((place, row) => (found[row] === 'same' ? [original[place - 1]] : []));
          expect(kept.join()).toBe(steps.filter((step) => step.startsWith('step')).join());
        }
      }),
      { numRuns },
    );
  });

  test('finds long insertions among steps that all repeat', () => {
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 200, max: 1800 }), (seed, at) => {
        const original = drawn(seed, 4000, 2);
        const changed = original.toSpliced(at + 2000, 150).toSpliced(at, 0, ...drawn(seed, 400, 5, 'new'));
        const same = relations(aligned(original, changed), 1).filter((relation) => relation === 'same');
        expect(same.length).toBe(3850);
      }),
      { numRuns: 10 },
    );
  });

  test('does not let one equal step pull long, like lanes apart', () => {
    const steps = (flag: string) => range(2000).map((index) => `check file${index} part${index} ${flag}`);
    const found = relations(aligned(['odd one', ...steps('a')], [...steps('b'), 'odd one']), 1);
    expect(found.filter((relation) => relation === 'similar').length).toBe(2000);
  });

  test('scores as well as trying every pairing does', () => {
    const words = fc.array(fc.constantFrom('a', 'b', 'a b', 'a c', 'd'), { maxLength: 5 });
    fc.assert(
      fc.property(words, words, (...texts) => {
        const [ours = [], theirs = []] = tokenize(
          texts.map((keys) => keys.map((key) => ({ family: '', kind: '', key, outcome: null, words: key }))),
        );
        const problem = { rows: ours.map((token) => [token]), lane: theirs };
        const worth = (pairs: (readonly [number, number])[]) =>
          [...pairs, [ours.length, theirs.length] as const].reduce((total, [row, place], index) => {
            const [lastRow, lastPlace] = pairs[index - 1] ?? [-1, -1];
            const gap = row - lastRow > 1 || place - lastPlace > 1 ? 3 : 0;
            return total - gap + Math.max(0, bestScore(problem.rows[row], theirs[place]));
          }, 0);
        const every = (row: number, place: number): [number, number][][] =>
          row === ours.length || place === theirs.length
            ? [[]]
            : [
                ...every(row + 1, place + 1).map((rest): [number, number][] => [[row, place], ...rest]),
                ...every(row + 1, place),
                ...every(row, place + 1),
              ];
        const box = { top: 0, bottom: ours.length, left: 0, right: theirs.length };
        expect(worth(alignInBand(problem, box, 5))).toBeCloseTo(Math.max(...every(0, 0).map(worth)));
      }),
    );
  });
});
