import { alwaysOnSize, SURFACES } from '../../harness/surface.pure.ts';
import type { Lesson } from '../../library/lesson.ts';
import { putTextTree, readTextTree } from '../../store/trees.ts';
import { keepsLessons, type Method } from '../arm.ts';
import { reflect } from '../reflect.ts';
import { rollOut } from '../rollout.ts';
import type { TaskRun } from '../task-run.ts';
import { adoptAlone } from './base.ts';
import { draw } from './graph.ts';

const RETRIEVED = 3;

/** The harness is never edited. Strategies from the most similar earlier tasks are given as memory. */
export const reasoningBank: Method = {
  learns: true,
  graph: (arm) => draw((graph) => graph.reflect(arm, graph.add('rollout', 'mem1', []))),
  async run(task) {
    const strategies = (await task.lessons()).slice(0, RETRIEVED);
    const rollout = await rollOut(task, 'mem1', withMemory(task, strategies));

    const adoption = adoptAlone(rollout);
    if (keepsLessons(task.arm)) {
      await reflect(task, { bases: [rollout], candidates: [], finals: [], adoption, prompt: 'arms/distil' });
    }
    return adoption;
  },
};

/** The base harness with as many of the strategies as its always-on budget allows. */
function withMemory(task: TaskRun, strategies: readonly Lesson[]): string {
  if (strategies.length === 0) return task.baseHarness;
  const { store, prompts, executor } = task.study;
  const surface = SURFACES[executor.surface];
  const base = readTextTree(store, task.baseHarness);
  const path = surface.alwaysOn.at(-1) ?? surface.alwaysOn[0];

  const list = strategies.map(({ cue, lesson }) => `- ${cue}: ${lesson}`).join('\n');
  const harness = new Map(base).set(
    path,
    `${base.get(path) ?? ''}\n${prompts.render('arms/memory', { list })}\n`,
  );
  const fits = alwaysOnSize(surface, harness) <= surface.alwaysOnCap;
  return fits ? putTextTree(store, harness) : withMemory(task, strategies.slice(0, -1));
}
