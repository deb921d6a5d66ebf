import { expect, test } from 'vitest';
import { regrade } from '../../src/engine/study/grading/regrade.ts';
import { type Asked, CHECK, ranStudy, tasks, write } from '../support/study.ts';
import { writeFiles } from '../support/temp.ts';

const checkers = (byTask: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(byTask).map(([task, source]) => [`tasks/d/${task}/grading/check.py`, source]),
  );

const solver = ({ prompt }: Asked) => (prompt.includes('idle') ? [] : [write('output/answer.txt', 'right')]);
const verdict = (passed: number, total: number) => `print('{"passed": ${passed}, "total": ${total}}')`;

test('nothing delivered scores 0; a fault of the grader is ungraded; a report shows both denominators', async () => {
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
  expect(ran.view().tasks.map(({ score }) => score)).toEqual([null, 0.75, 0, null, null]);
  expect(ran.report().arms).toMatchObject([
    { requested: 5, completed: 5, delivered: 4, graded: 2, mean: 0.375, meanWithMissing: 0.15 },
  ]);
  expect(ran.report().warnings.join('\n')).toMatch(/d\/crash.*ZeroDivisionError[^]*d\/nonsense.*from 0 to m/);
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
  await regrade(ran.store, ran.study(), new AbortController().signal);

  expect(ran.view().tasks.map(({ score }) => score)).toEqual([0.5, 1, null]);
  expect(ran.view().tasks[2].rollouts[0].gradingError).toMatch(/has changed since/);
});
