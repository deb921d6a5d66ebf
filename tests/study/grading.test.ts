import { expect, test } from 'vitest';
import { formatStanding } from '../../src/engine/figures.pure.ts';
import { standingsOf } from '../../src/engine/study/inspect/overview.ts';
import { summarySections } from '../../src/engine/study/report/sections.ts';
import { cli } from '../support/cli.ts';
import { type Asked, CHECK, ranStudy, studyFolder, tasks, write } from '../support/study.ts';
import { writeFiles } from '../support/temp.ts';

const checkers = (byTask: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(byTask).map(([task, source]) => [`tasks/d/${task}/grading/check.py`, source]),
  );

const solver = ({ prompt }: Asked) => (prompt.includes('idle') ? [] : [write('output/answer.txt', 'right')]);
const verdict = (passed: number, total: number) => `print('{"passed": ${passed}, "total": ${total}}')`;

test('nothing delivered scores 0, as does an exception; another fault of the grader is ungraded, and gives a range', async () => {
  const ran = await ranStudy({
    spec: { arms: ['base'] },
    plays: { solver },
    files: {
      ...tasks('d/crash', 'd/good', 'd/idle', 'd/keyless', 'd/nonsense'),
      ...checkers({
        crash: '1 / 0',
        good: `print("checking")\n${verdict(3, 4)}`,
        idle: verdict(1, 1),
        nonsense: verdict(5, 4),
      }),
    },
  });
  expect(ran.view().tasks.map(({ score }) => score)).toEqual([0, 0.75, 0, null, null]);
  expect(ran.report().arms).toMatchObject([
    {
      requested: 5,
      completed: 5,
      delivered: 4,
      graded: 3,
      ungraded: 2,
      raised: 1,
      mean: 0.25,
      meanWithMissing: 0.15,
    },
  ]);
  expect(ran.report().warnings.join('\n')).toMatch(
    /raised an exception, in d\/crash[^]*d\/nonsense.*from 0 to m/,
  );
  expect(ran.view().tasks[0].rollouts[0].raised).toMatch(/Traceback[^]*ZeroDivisionError/);
  expect(summarySections(ran.report())[0].table!.rows[0]).toContain('15.0% to 55.0%');
  expect(formatStanding(standingsOf(ran.store, ran.id)[0])).toBe('15.0% to 55.0%');
});

test('a checker that does not compile stops the study before it starts, and one that always raises exits 2', async () => {
  const ranWith = async (source: string) => {
    const folder = await studyFolder({
      spec: { arms: ['base'] },
      files: { ...tasks('d/1'), ...checkers({ 1: source }) },
    });
    return { ...(await cli(['run', folder.file], folder)), requests: folder.model.requests.length };
  };
  expect(await ranWith('\ndef (')).toMatchObject({
    code: 1,
    requests: 0,
    stderr: expect.stringContaining('d/1/grading/check.py:2: This is not valid Python'),
  });
  expect(await ranWith('import nothing_such')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('on every result'),
  });
});

test('a long result line is read whole, and weights may add up as floats do', async () => {
  const long =
    'import json\nprint("checking")\nprint(json.dumps({"why": "x" * 900, "passed": 0.1 + 0.2, "total": 0.3}))';
  const ran = await ranStudy({
    spec: { arms: ['base'] },
    files: { ...tasks('d/1'), ...checkers({ 1: long }) },
  });
  expect(ran.view().tasks[0].score).toBe(1);
});

test('a report counts the rollouts that ended at a limit', async () => {
  const ran = await ranStudy({ spec: { arms: ['base'], limits: { turns: 1 } } });
  expect(ran.report().warnings).toContain('1 of 1 rollout ended at the limit on turns.');
});

test('grading again follows a changed checker, and refuses a key for a task that has changed', async () => {
  const ran = await ranStudy({
    spec: { arms: ['base'] },
    files: { ...tasks('d/1', 'd/2', 'd/3'), ...checkers({ 1: CHECK, 2: CHECK, 3: 'raise SystemExit(3)' }) },
  });
  writeFiles(ran.dir, {
    ...checkers({ 1: verdict(1, 2), 2: verdict(0, 1), 3: CHECK }),
    'tasks/d/2/task.md': 'Another task.',
    'tasks/d/3/inputs/new.txt': 'New.',
  });
  const { code, stderr } = await cli(['grade', ran.id], ran);

  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/d\/2 keeps its earlier grades. The task has changed/),
  ]);
  expect(ran.view().tasks.map(({ score }) => score)).toEqual([0.5, 1, null]);
  expect(ran.view().tasks[2].rollouts[0].gradingError).toMatch(/has changed since/);
});
