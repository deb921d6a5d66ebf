import { createHash } from 'node:crypto';
import { z } from 'zod';
import { defineTool, failure } from '../executors/builtin/tool.ts';
import { textFiles, under } from '../files.ts';
import type { Done } from '../jobs/jobs.ts';
import { isSmall } from '../models/profile.pure.ts';
import { seededRandom } from '../random.ts';
import { readBlob, readText } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import { listTree, readTree } from '../store/trees.ts';
import { agreeing } from './agreement.ts';
import type { Adoption } from './arm.ts';
import { jobOf } from './attempt.ts';
import { imagesOf, listing, produced } from './evidence.ts';
import { extractAll } from './observe.ts';
import { oneShotSelector } from './one-shot/selector.ts';
import type { Rollout } from './rollout.ts';
import { rejected, runStage } from './stage.ts';
import type { TaskRun } from './task-run.ts';

const WHY_LIMIT = 2000;

export interface SelectionResult {
  /** The label behind each blind id. */
  candidates: Record<string, string>;
  /** Null if the selector never made a valid choice. */
  chosen: string | null;
  why: string;
}

/** Adopts one of `finals`, chosen blind. If that cannot be done, a base rollout that delivered stands in. */
export async function select(
  run: TaskRun,
  finals: readonly Rollout[],
  bases: readonly Rollout[],
): Promise<Adoption> {
  const { store } = run.study;
  const usable = (rollouts: readonly Rollout[]): Rollout[] =>
    rollouts.filter((rollout) => hasContent(store, rollout));
  const delivered = usable(finals);
  const sound = delivered.filter(({ objection }) => !objection);
  const pool = sound.length ? sound : delivered;
  const rank = (rollout: Rollout): number => (!hasContent(store, rollout) ? 2 : rollout.objection ? 1 : 0);
  const fallBack = (reason: string): Adoption => {
    const [standIn] = [...usable(bases), ...pool, ...bases].toSorted((a, b) => rank(a) - rank(b));
    return { label: standIn?.label ?? 'base1', by: 'fallback', reason };
  };

  const [first, second] = pool;
  if (!first) return fallBack('No final delivered anything.');
  if (!second) {
    const feat = delivered.length > 1 ? 'passed its checks' : 'delivered';
    return { label: first.label, by: 'only', reason: `It was the only final that ${feat}.` };
  }

  const leaders = selectsByVote(run) ? await mostAgreed(store, pool) : { rollouts: pool, reason: '' };
  const [leader, rival] = leaders.rollouts;
  if (leader && !rival) return { label: leader.label, by: 'only', reason: leaders.reason };

  const { chosen, why } = await choose(run, leaders.rollouts, { label: 'select' });
  return chosen === null
    ? fallBack(`Selection failed: ${why}`)
    : { label: chosen, by: 'selector', reason: why };
}

/** A small model is a poor judge of results, so it is asked only where agreement leaves a tie. */
export function selectsByVote({ study }: TaskRun): boolean {
  return isSmall(study.gateway.profileOf(study.models.selector.name));
}

/** One rollout for each of the results that were delivered most often. */
export async function mostAgreed(
  store: Store,
  pool: readonly Rollout[],
): Promise<{ rollouts: Rollout[]; votes: number; reason: string }> {
  const groups = await agreeing(store, pool);
  const votes = groups[0]?.length ?? 0;
  return {
    rollouts: groups.filter(({ length }) => length === votes).map(([first]) => first),
    votes,
    reason: `${votes} of ${pool.length} rollouts delivered this result.`,
  };
}

/** The blind selection alone. `reversed` presents the shuffled order backwards. */
export async function choose(
  run: TaskRun,
  pool: readonly Rollout[],
  { label, reversed = false }: { label: string; reversed?: boolean },
): Promise<SelectionResult> {
  const spec = jobOf(run, { kind: 'select', label }, { sees: [pool.map(({ id }) => id), reversed] });
  return (await run.study.jobs.run(spec, (job) => chooseBlind(run, job, pool, reversed))).result;
}

export function hasContent(store: Store, { deliverables }: Rollout): boolean {
  const isSpace = (byte: number): boolean => byte <= 0x20;
  return listTree(store, deliverables).some(({ blob }) => !readBlob(store, blob).every(isSpace));
}

/** The same shuffle as the reference release, so that a label's place says nothing and yet can be reproduced. */
export function blindIds<T extends { label: string }>(
  items: readonly T[],
  seed: string,
  reversed = false,
): Map<string, T> {
  const digest = createHash('sha1').update(seed).digest('hex');
  const sorted = items.toSorted((a, b) => (a.label < b.label ? -1 : 1));
  const shuffled = seededRandom(BigInt(`0x${digest.slice(0, 12)}`)).shuffle(sorted);
  return new Map((reversed ? shuffled.toReversed() : shuffled).map((item, index) => [letters(index), item]));
}

/** A to Z, then AA onward. */
function letters(index: number): string {
  return (index >= 26 ? letters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}

async function chooseBlind(
  run: TaskRun,
  job: string,
  pool: readonly Rollout[],
  reversed: boolean,
): Promise<Done<SelectionResult>> {
  const { store, prompts } = run.study;
  const { task, arm } = run;
  const byId = blindIds(pool, `${task.id}|${arm.k}|${arm.mode === 'parallel' ? 'agg' : 'seq'}`, reversed);
  const ids = [...byId.keys()].join(', ');

  const evidence = new Map(textFiles([['task.md', readText(store, task.prompt)]]));
  const delivered = new Map<string, string>();
  for (const [id, { deliverables }] of byId) {
    const extracts = await extractAll(readTree(store, deliverables));
    const text = produced(extracts);
    delivered.set(id, text);
    const files = [...textFiles([[`${id}.md`, text]]), ...under(id, imagesOf(extracts))];
    for (const [path, file] of under('candidates', files)) evidence.set(path, file);
  }
  const sources = listTree(store, task.inputs).map(({ path }) => `source/${path}`);
  const prompt = prompts.render('stage/select', { listing: listing([...evidence.keys(), ...sources]), ids });

  const verdict = await runStage(run, {
    job,
    kind: 'select',
    evidence,
    round() {
      let choice: { chosen: string; why: string } | undefined;
      const tool = defineTool({
        name: 'choose',
        description: 'Name the best candidate. This ends your work.',
        args: z.object({ id: z.string().describe(`One of ${ids}`), why: z.string() }),
        run({ id, why }) {
          const chosen = byId.get(id.trim().toUpperCase())?.label;
          if (!chosen) return failure(`There is no such candidate. The ids are ${ids}.`);
          choice = { chosen, why: why.slice(0, WHY_LIMIT) };
          return { output: 'Chosen.', final: true };
        },
      });
      return {
        files: evidence,
        prompt: () => prompt,
        tools: [tool],
        oneShot: () => oneShotSelector(run, delivered),
        judge: ({ how, text }) =>
          choice
            ? { value: choice }
            : rejected(how === 'finished' ? `\`choose\` was not called with one of ${ids}.` : text),
      };
    },
  });

  const candidates = Object.fromEntries(Array.from(byId, ([id, { label }]) => [id, label]));
  const choice = verdict.rejection
    ? { chosen: null, why: verdict.rejection.problems.join(' ') }
    : verdict.value;
  return { result: { candidates, ...choice } };
}
