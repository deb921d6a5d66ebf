import { expect, test } from 'vitest';
import { listLessons } from '../../src/engine/library/lessons.ts';
import { deleteStudy } from '../../src/engine/study/ownership.ts';
import { readTextTree } from '../../src/engine/store/trees.ts';
import { type Asked, bash, call, ranStudy, tasks, write } from '../support/study.ts';

/** The reflector's lesson names its task, so that it can be followed into later requests. */
const reflect = ({ turn, last }: Asked) =>
  turn === 0
    ? bash('cat context/task.md')
    : call('record_lesson', {
        cue: `cue of ${last}`,
        lesson: `advice of ${last}`,
        evidence: 'agg1',
        confidence: 'low',
      });

const plays = {
  reflect,
  invariant: [bash('cat context/task.md context/library/harnesses/*/EXPERIENCE.md')],
  domain: [bash('cat context/library/INDEX.md')],
  compose: [write('context/harness/LongTermMEMORY.md', 'Learned.')],
};

type Ran = Awaited<ReturnType<typeof ranStudy>>;

/** For each task, the tasks whose lessons its invariant proposer found. */
function found({ model }: Ran) {
  return model
    .of('invariant')
    .filter(({ turn }) => turn === 1)
    .map(
      ({ last }) =>
        `${/^Do (\S+)\./.exec(last)![1]}: ${[...last.matchAll(/advice of Do (\S+)\./g)].map((m) => m[1])}`,
    )
    .sort();
}

test('stages see the lessons of earlier tasks in their domain only, and each task starts from the base', async () => {
  const ran = await ranStudy({ files: tasks('a/1', 'a/2', 'a/3', 'b/1'), plays });

  expect(found(ran)).toEqual(['a/1: ', 'a/2: a/1', 'a/3: a/1,a/2', 'b/1: ']);
  const [first, second, third] = ran.view().tasks;
  const earlier = [first.reflection!.lesson, second.reflection!.lesson];
  expect(third.offered).toEqual(earlier);
  expect(third.stages.map(({ read }) => read)).toEqual([earlier, [], []]);
  expect(third.stages[2].outcome).toBe('edited');
  expect(ran.model.of('solver').some(({ body }) => body.includes('advice of'))).toBe(false);

  // The last task's base rollout did not wait for its turn.
  const firstReflection = ran.model.requests.findIndex(({ part }) => part === 'reflect');
  expect(ran.model.requests.findIndex(({ prompt }) => prompt === 'Do a/3.')).toBeLessThan(firstReflection);
});

test('a named library lasts, keeps seeds apart while a study runs, and never offers a task its own lesson', async () => {
  const earlier = await ranStudy({ files: tasks('a/1'), plays, spec: { library: 'shelf' } });
  const later = await ranStudy({
    files: tasks('a/1', 'a/2'),
    plays,
    spec: { library: 'shelf', seeds: [1, 2], select: { tasks: ['a/2'] } },
    data: earlier.data,
  });
  expect(found(later)).toEqual(['a/2: a/1', 'a/2: a/1']);

  const again = await ranStudy({
    files: tasks('a/1'),
    plays,
    spec: { library: 'shelf' },
    data: earlier.data,
  });
  expect(found(again)).toEqual(['a/1: a/2,a/2']);

  for (const { id } of [earlier, later, again]) deleteStudy(earlier.store, id);
  const lessons = listLessons(earlier.store, { library: 'shelf' });
  expect(lessons.map(({ task }) => task)).toEqual(['a/1', 'a/2', 'a/2', 'a/1']);
  expect(readTextTree(earlier.store, lessons[0].harness).get('LongTermMEMORY.md')).toBe('Learned.');
});

test('without a library nothing is read or written', async () => {
  const ran = await ranStudy({
    files: tasks('a/1', 'a/2'),
    plays,
    spec: { arms: [{ ablate: ['library'] }] },
  });
  expect(found(ran)).toEqual(['a/1: ', 'a/2: ']);
  expect(ran.model.of('reflect')).toEqual([]);
});
