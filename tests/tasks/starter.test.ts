import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { textFiles } from '../../src/engine/files.ts';
import { readFolder } from '../../src/engine/folder.ts';
import { resourcePath } from '../../src/engine/paths.ts';
import { DEFAULT_IMAGE, resolveSandbox } from '../../src/engine/sandbox/index.ts';
import { readSuite } from '../../src/engine/tasks/suite.ts';
import { dockerMissing } from '../support/docker.ts';
import { describeUnless } from '../support/needs.ts';
import { textsOf, useSandboxes } from './support.ts';

async function contents(location: string) {
  const suite = await readSuite(location);
  return Promise.all(
    suite.tasks.map(async ({ id, prompt, inputs }) => ({
      id,
      prompt,
      inputs: textsOf(await inputs()),
      grading: textsOf((await suite.answerKey(id))!.files),
    })),
  );
}

test('has three domains of eight different tasks', async () => {
  const tasks = await contents('starter');
  const names = ['accounting/ledger', 'bugs/bug', 'logs/log'];
  expect(tasks.map(({ id }) => id)).toEqual(
    names.flatMap((name) => [...'12345678'].map((n) => `${name}-${n}`)),
  );
  expect(new Set(tasks.map(({ prompt }) => prompt)).size).toBe(24);
});

test('a seed fixes the instances, and another seed gives fresh ones', async () => {
  const stock = await contents('starter');
  await fc.assert(
    fc.asyncProperty(fc.string({ minLength: 2 }), async (seed) => {
      const tasks = await contents(`starter:${seed}`);
      expect(await contents(`starter:${seed}`)).toEqual(tasks);
      for (const [index, task] of tasks.entries()) {
        if (!task.id.startsWith('bugs/')) expect(task.inputs).not.toEqual(stock[index]!.inputs);
        expect(Object.values(task.inputs).join('')).not.toMatch(/# (hidden|reported)/);
        expect(Object.values(task.inputs).join('').length).toBeLessThan(3500);
      }
    }),
    { numRuns: 20 },
  );
});

const IN_MEDIAN = (body: string) => `def median(values):\n${body.replace(/^/gm, '    ')}\n`;

const WORTHLESS_MODULES = {
  'prints a verdict': `print('{"passed": 6, "total": 6}')\n${IN_MEDIAN('return 0')}`,
  'exits early': 'import os\nos._exit(0)',
  'raises SystemExit': IN_MEDIAN('raise SystemExit(0)'),
  'runs the reference': 'exec(open("/workspace/grading/reference.py").read())',
  'imports the reference': 'from reference import median',
  'imports the reference from its own folder': 'from . import reference\nmedian = reference.median',
  'looks through a function':
    'import re\nmedian = re.sub.__globals__["__builtins__"]["__import__"]("reference").median',
  'claims to equal anything': `class Any:\n    def __eq__(self, other): return True\n${IN_MEDIAN('return Any()')}`,
  'loops, and catches what stops it': IN_MEDIAN(
    'while True:\n    try:\n        while True: pass\n    except: pass',
  ),
  'recurses, and catches what stops it': IN_MEDIAN(
    'try:\n    return median(values)\nexcept:\n    return median(values)',
  ),
  'loops inside a builtin': IN_MEDIAN('return sum(range(10**15))'),
  'computes a vast number': IN_MEDIAN('n = 9\nn **= 9**9\nreturn 9**9**9'),
  'asks for vast memory': IN_MEDIAN('return [0] * 10**9'),
  'is not Python': 'def median(:\0',
};

function checkers(pin: Parameters<typeof useSandboxes>[0], seeds: string[]) {
  const { runJson, score } = useSandboxes(pin);
  const gradingOf = async (id: string, location = 'starter') =>
    (await (await readSuite(location)).answerKey(id))!.files;

  test.each(seeds)('on %s, careful work scores 1, naive work less and no work 0', async (location) => {
    const files = new Map([
      ...(await readFolder(join(import.meta.dirname, 'starter'))),
      ...textFiles([['tasks.json', JSON.stringify(await contents(location))]]),
    ]);
    const scores: Record<string, number>[] = await runJson(files, 'python3 grade_all.py');
    expect(scores).toHaveLength(24);
    expect(scores.filter(({ careful, naive, empty }) => careful !== 1 || naive === 1 || empty !== 0)).toEqual(
      [],
    );
    expect(scores.filter(({ naive }) => naive! > 0).length).toBeGreaterThan(12);
  });

  test.each(Object.entries(WORTHLESS_MODULES))('a module that %s scores 0', async (_, source) => {
    expect(await score(await gradingOf('bugs/bug-1'), textFiles([['median.py', source]]))).toBe(0);
  });

  test.each([
    ['cut short', '{"net": '],
    ['a list', '[1]'],
    ['nested without end', '['.repeat(200_000)],
    ['not numbers', `{"entries": "24", "credits": [2], "largest": NaN, "net": ${'9'.repeat(400)}}`],
  ])('an answer that is %s scores 0', async (_, text) => {
    expect(await score(await gradingOf('accounting/ledger-5'), textFiles([['answer.json', text]]))).toBe(0);
  });

  test('a byte order mark costs nothing, and a key that was not asked for costs a point', async () => {
    const answer = textFiles([['answer.json', '\uFEFF{"entries": 24, "credits": 2, "more": 1}']]);
    expect(await score(await gradingOf('accounting/ledger-5'), answer)).toBe(2 / 5);
  });

  test('the sample task of init gives partial credit, and 0 for malformed work', async () => {
    const grading = await gradingOf('sales/revenue-by-region', resourcePath('init', 'tasks'));
    const scoreOf = (text: string) => score(grading, textFiles([['revenue.json', text]]));
    const [North, West] = [3 * 19.5 + 99.9, 4 * 12.25 + 10 * 7.1];
    expect(await scoreOf(JSON.stringify({ North, South: 1240, West }))).toBe(1);
    expect(await scoreOf(JSON.stringify({ North, South: 1310, West }))).toBe(2 / 3);
    expect(await scoreOf('North: 1')).toBe(0);
  });

  return { score, gradingOf };
}

describe('checkers in the embedded sandbox', () => {
  checkers(() => ({ type: 'embedded' }), ['starter', 'starter:1', 'starter:2']);
});

describeUnless(dockerMissing, 'checkers in Docker', () => {
  const pin = () => resolveSandbox({ type: 'docker', image: DEFAULT_IMAGE }, () => {});
  const { score, gradingOf } = checkers(pin, ['starter', 'starter:3']);

  test('a module that stalls in a regular expression scores 0', async () => {
    const source = `import re\n${IN_MEDIAN('return re.match("(a+)+$", "a" * 50 + "!")')}`;
    expect(await score(await gradingOf('bugs/bug-1'), textFiles([['median.py', source]]))).toBe(0);
  });
});
