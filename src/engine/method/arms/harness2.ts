import type { Method } from '../arm.ts';
import { type Candidate, editAndProbe, type EditRequest } from '../edit.ts';
import { reflect } from '../reflect.ts';
import { baseRollouts, upTo } from '../rollout.ts';
import { select } from '../select.ts';
import type { TaskRun } from '../task-run.ts';
import { baseFailure } from './base.ts';
import { harness2Graph, SCOPES } from './harness2-graph.ts';

/** What an editor starts from and is shown. */
type Context = Pick<EditRequest, 'from' | 'bases' | 'pool' | 'lessons'>;

interface Search {
  candidates: Candidate[];
  finals: Candidate[];
}

/** Propose, probe and compose at budget k; then select, and keep a lesson. */
export const harness2: Method = {
  graph: harness2Graph,
  usesLibrary: (arm) => !arm.ablate.includes('library'),

  async run(task) {
    const bases = await baseRollouts(task, task.arm.k);
    const failure = baseFailure(bases);
    if (failure) return failure;

    const start = { from: task.study.baseHarness, bases, pool: [], lessons: await task.lessons() };
    const { candidates, finals } = await (task.arm.mode === 'parallel' ? parallel : sequential)(task, start);

    const adoption = await select(
      task,
      finals.map(({ rollout }) => rollout),
      bases,
    );
    if (adoption.by !== 'fallback' && harness2.usesLibrary(task.arm)) {
      await reflect(task, { bases, candidates, finals, adoption });
    }
    return adoption;
  },
};

/** 2k proposals from the base, then k compositions that each see them all. */
async function parallel(task: TaskRun, start: Context): Promise<Search> {
  const rounds = upTo(task.arm.k);
  const pool = (await Promise.all(rounds.map((i) => proposePair(task, i, start)))).flat();
  const instruction = task.study.prompts.render('stage/compose');
  const finals = await Promise.all(
    rounds.map((i) => editAndProbe(task, { ...start, pool, kind: 'compose', label: `agg${i}`, instruction })),
  );
  return { candidates: [...pool, ...finals], finals };
}

/** k rounds of a pair of proposals and a composition, each from the last round's composition. */
async function sequential(task: TaskRun, start: Context): Promise<Search> {
  const { prompts } = task.study;
  const { k } = task.arm;
  const search: Search = { candidates: [], finals: [] };
  for (const round of upTo(k)) {
    const from = search.finals.at(-1)?.edit.harness ?? start.from;
    const pair = await proposePair(task, round, { ...start, from, pool: search.candidates });
    const pool = [...search.candidates, ...pair];
    const instruction = prompts.render(k === 1 ? 'stage/compose' : 'stage/compose-round', {
      round,
      rounds: k,
      last: round === k ? prompts.render('stage/last-round') : '',
    });
    const final = await editAndProbe(task, {
      ...start,
      from,
      pool,
      kind: 'compose',
      label: `c${round}`,
      instruction,
    });
    search.candidates = [...pool, final];
    search.finals.push(final);
  }
  return search;
}

function proposePair(task: TaskRun, index: number, context: Context): Promise<Candidate[]> {
  return Promise.all(
    SCOPES.map(({ prefix, prompt }) =>
      editAndProbe(task, {
        ...context,
        kind: 'propose',
        label: `${prefix}${index}`,
        instruction: task.study.prompts.render(prompt),
      }),
    ),
  );
}
