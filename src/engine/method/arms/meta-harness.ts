import { mean } from '../../collections.pure.ts';
import { formatScore } from '../../figures.pure.ts';
import type { Method, Training } from '../arm.ts';
import { type Edit, edit } from '../edit.ts';
import { type Rollout, rollOut, upTo } from '../rollout.ts';
import { adoptAlone } from './base.ts';
import { draw } from './graph.ts';

/** One harness, tried on every task of the train split. */
interface Trial {
  label: string;
  harness: string;
  edit?: Edit;
  rollouts: Rollout[];
  scores: (number | null)[];
  /** Over the tasks that were graded. */
  mean: number | null;
}

/** Searches the train split with its scores for k rounds, and freezes the best harness for the test split. */
export const metaHarness: Method = {
  learns: false,

  graph: ({ k, trainingTasks }, training) =>
    draw((graph) => {
      if (training === null) return graph.add('rollout', 'best1', []);
      return upTo(k).reduce((last, i) => {
        const label = `meta${i}`;
        return (i - 1) % trainingTasks === training
          ? graph.probed('propose', label, last)
          : graph.add('rollout', label, last);
      }, graph.bases(1));
    }),

  async train(training) {
    const { runs } = training;
    const [first] = runs;
    if (!first) throw new Error('There is no task to train on');
    let best = await evaluate(training, 'base1', first.baseHarness);
    const trials = [best];

    for (const round of upTo(first.arm.k)) {
      // An editor reads one task's rollouts, so the rounds take the tasks in turn.
      const place = (round - 1) % runs.length;
      const run = runs[place] ?? first;
      const edited = await edit(run, {
        kind: 'propose',
        label: `meta${round}`,
        instruction: run.study.prompts.render('arms/meta', {
          best: best.label,
          scores: scoreTable(trials, place),
        }),
        from: best.harness,
        bases: trials[0]?.rollouts.slice(place, place + 1) ?? [],
        pool: trials.flatMap((trial) =>
          trial.edit ? [{ edit: trial.edit, rollout: trial.rollouts[place] }] : [],
        ),
        lessons: [],
      });
      const trial = { ...(await evaluate(training, edited.label, edited.harness)), edit: edited };
      const better = (trial.mean ?? -1) > (best.mean ?? -1);
      const verdict = `${better ? 'Kept' : 'Discarded'}: ${formatScore(trial.mean)} on the train split, against ${formatScore(best.mean)}.`;
      run.decide(verdict, { kind: 'propose', label: trial.label });
      trials.push(trial);
      if (better) best = trial;
    }
    return best.harness;
  },

  run: async (task) => adoptAlone(await rollOut(task, 'best1', task.baseHarness)),
};

async function evaluate(training: Training, label: string, harness: string): Promise<Trial> {
  const tried = await Promise.all(
    training.runs.map(async (run) => {
      const rollout = await rollOut(run, label, harness);
      return { rollout, score: await training.score(run, rollout) };
    }),
  );
  const scores = tried.map(({ score }) => score);
  return {
    label,
    harness,
    rollouts: tried.map(({ rollout }) => rollout),
    scores,
    mean: mean(scores.filter((score) => score !== null)),
  };
}

function scoreTable(trials: readonly Trial[], place: number): string {
  return trials
    .map(
      (trial) =>
        `- ${trial.label}: ${formatScore(trial.mean)} over all; ${formatScore(trial.scores[place] ?? null)} on this task`,
    )
    .join('\n');
}
