import type { JobName } from '../../jobs/graph.pure.ts';
import { type Arm, keepsLessons, type Method } from '../arm.ts';
import { type Candidate, editAndProbe } from '../edit.ts';
import { reflect } from '../reflect.ts';
import { baseRollouts, upTo } from '../rollout.ts';
import { select } from '../select.ts';
import type { TaskRun } from '../task-run.ts';
import { baseFailure } from './base.ts';
import { draw, type Graph } from './graph.ts';
import { type Context, pairOf, proposals } from './scopes.ts';

interface Search {
  candidates: Candidate[];
  finals: Candidate[];
}

/** Propose, probe and compose at budget k; then select, and keep a lesson. */
export const harness2: Method = {
  learns: true,
  graph: (arm) => draw((graph) => graph.reflect(arm, graph.select(drawSearch(graph, arm)))),

  async run(task) {
    const bases = await baseRollouts(task, task.arm.k);
    const failure = baseFailure(bases);
    if (failure) return failure;

    const start = { from: task.baseHarness, bases, pool: [], lessons: await task.lessons() };
    const { candidates, finals } = await (isSequential(task.arm) ? sequential : parallel)(task, start);

    const adoption = await select(
      task,
      finals.map(({ rollout }) => rollout),
      bases,
    );
    if (adoption.by !== 'fallback' && keepsLessons(task.arm))
      await reflect(task, { bases, candidates, finals, adoption });
    return adoption;
  },
};

const composes = ({ ablate }: Arm): boolean => !ablate.includes('composition');
const isSequential = (arm: Arm): boolean => arm.mode === 'sequential' && composes(arm);

/** 2k proposals from the base, then k compositions that each see them all. */
async function parallel(task: TaskRun, start: Context): Promise<Search> {
  const rounds = upTo(task.arm.k);
  const pool = (await Promise.all(rounds.map((i) => proposePair(task, i, start)))).flat();
  if (!composes(task.arm)) return { candidates: pool, finals: pool };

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

function proposePair(task: TaskRun, round: number, context: Context): Promise<Candidate[]> {
  return Promise.all(proposals(task, round, context).map((request) => editAndProbe(task, request)));
}

/** Returns the finals. */
function drawSearch(graph: Graph, arm: Arm): JobName[] {
  const pair = (round: number, after: JobName[]): JobName[] =>
    pairOf(arm, round).flatMap(({ label }) => graph.probed('propose', label, after));
  let last = graph.bases(arm.k);
  if (isSequential(arm))
    return upTo(arm.k).flatMap((i) => (last = graph.probed('compose', `c${i}`, pair(i, last))));

  const probes = upTo(arm.k).flatMap((i) => pair(i, last));
  return composes(arm) ? upTo(arm.k).flatMap((i) => graph.probed('compose', `agg${i}`, probes)) : probes;
}
