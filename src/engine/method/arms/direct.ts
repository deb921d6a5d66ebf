import { keepsLessons, type Method } from '../arm.ts';
import { editAndProbe } from '../edit.ts';
import { reflect } from '../reflect.ts';
import { adoptAlone } from './base.ts';
import { draw } from './graph.ts';

/** One edit from the task alone, with no base rollout or probe to go by. */
export const direct: Method = {
  learns: true,
  graph: (arm) => draw((graph) => graph.reflect(arm, graph.probed('propose', 'gen1', []))),
  async run(task) {
    const context = { from: task.baseHarness, bases: [], pool: [], lessons: await task.lessons() };
    const instruction = task.study.prompts.render('arms/direct');
    const final = await editAndProbe(task, { ...context, kind: 'propose', label: 'gen1', instruction });

    const adoption = adoptAlone(final.rollout);
    if (adoption.by !== 'failure' && keepsLessons(task.arm)) {
      await reflect(task, { bases: [], candidates: [final], finals: [final], adoption });
    }
    return adoption;
  },
};
