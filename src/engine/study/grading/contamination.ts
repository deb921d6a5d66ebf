import { textOf } from '../../files.ts';
import { isBase, nameOf } from '../../jobs/graph.pure.ts';
import { markContaminated } from '../../library/curate.ts';
import { graphOf } from '../../method/methods.ts';
import type { PinnedTask } from '../../method/task-run.ts';
import { BENCHMARK_HOSTS, Rules } from '../../sandbox/egress/policy.pure.ts';
import { readText } from '../../store/blobs.ts';
import type { Store } from '../../store/store.ts';
import { readTree } from '../../store/trees.ts';
import type { AnswerKey } from '../../tasks/answer-key.ts';
import { documentText, readDocument } from '../../tasks/documents.ts';
import { readSteps } from '../../trajectory/steps.ts';
import { armNamed } from '../manifest.ts';
import { findStudy } from '../studies.ts';
import { lettersOf, proseOf, takenIn, telltalesOf } from './rubric-prose.ts';

// A mark is never taken back, and no reason quotes an answer key. Every attempt of a job counts, since
// a later one replays what the model said in an earlier one.

function markJob(store: Store, job: string, reason: string): void {
  store.run('INSERT OR IGNORE INTO contaminated_jobs (job, reason) VALUES (?, ?)', job, reason);
}

/** Marks the rollouts that reached a host where benchmarks publish their answers. */
export function markVisits(store: Store, study: string): void {
  const preset = new Rules(BENCHMARK_HOSTS);
  const visits = store.all<{ job: string; host: string; port: number; seq: number | null }>(
    `SELECT j.id AS job, e.host, e.port, e.seq, min(e.id) AS first
     FROM jobs j JOIN attempts a ON a.job = j.id JOIN egress_requests e ON e.trajectory = a.trajectory
     WHERE j.study = ? AND e.verdict = 'allowed' GROUP BY j.id, e.host ORDER BY first`,
    study,
  );
  for (const { job, host, seq } of visits.filter((visit) => preset.cover(visit))) {
    markJob(store, job, `It reached ${host} at step ${seq ?? 1}, and benchmark answers are published there.`);
  }
}

/** Marks those of a task's rollouts that a tool showed a sentence of its rubric. */
export async function markReaders(
  store: Store,
  task: PinnedTask,
  answerKey: AnswerKey,
  rollouts: readonly { id: string }[],
): Promise<void> {
  const telltales = telltalesOf(proseOf(answerKey));
  if (telltales.length === 0) return;

  let given: string[] | undefined;
  for (const { id: job } of rollouts) {
    const sightings = store
      .all<{ trajectory: string }>('SELECT trajectory FROM attempts WHERE job = ? ORDER BY id DESC', job)
      .flatMap(({ trajectory }) => takenIn(readSteps(store, trajectory), telltales));
    if (sightings.length === 0) continue;
    const texts = (given ??= await givenTexts(store, task));
    const sighting = sightings.find(({ telltale }) => !texts.some((text) => text.includes(telltale)));
    if (sighting) markJob(store, job, `A tool showed it the rubric's own words at step ${sighting.seq}.`);
  }
}

/** A rubric may well quote the task and its inputs. */
async function givenTexts(store: Store, task: PinnedTask): Promise<string[]> {
  const texts = [readText(store, task.prompt)];
  for (const [name, { bytes }] of readTree(store, task.inputs)) {
    const document = await readDocument(name, bytes);
    texts.push(document.kind === 'unreadable' ? textOf(bytes) : documentText(document));
  }
  return texts.map(lettersOf);
}

interface Tainted {
  run: number;
  study: string;
  arm: string;
  training: number | null;
  /** The id of a marked lesson that it was offered, if there was one. */
  lesson: string | null;
  /** A marked task that its arm trained on, if there was one. */
  trainedOn: string | null;
}

/** Passes marks on to the results, lessons and later tasks that were built on them, in any study. */
export function spreadContamination(store: Store): void {
  store.write(() => {
    for (let runs = newlyTainted(store); runs.length > 0; runs = newlyTainted(store)) {
      for (const tainted of runs) markRun(store, tainted);
    }
  });
}

/** Only runs that are over, since another may have rollouts and a lesson still to come. */
function newlyTainted(store: Store): Tainted[] {
  return store.all(
    `SELECT run, study, arm, training, min(lesson) AS lesson, min(trainedOn) AS trainedOn FROM (
       SELECT rj.run, NULL AS lesson, NULL AS trainedOn
       FROM contaminated_jobs JOIN run_jobs rj USING (job)
       UNION ALL
       SELECT o.run, l.id, NULL
       FROM lessons l JOIN lesson_versions v ON v.lesson = l.id JOIN offers o ON o.version = v.id
       WHERE l.contaminated
       UNION ALL
       SELECT later.id, NULL, t.task
       FROM contaminated_runs c JOIN task_runs t ON t.id = c.run AND t.training IS NOT NULL
       JOIN task_runs later ON later.study = t.study AND later.arm = t.arm AND later.seed IS t.seed
     ) JOIN task_runs r ON r.id = run
     WHERE r.status IS NOT NULL AND run NOT IN (SELECT run FROM contaminated_runs) GROUP BY run`,
  );
}

function markRun(store: Store, source: Tainted): void {
  const { run, study, training, lesson, trainedOn } = source;
  const rollouts = store.all<{ id: string; label: string; marked: string | null }>(
    `SELECT j.id, j.label, c.job AS marked FROM run_jobs rj JOIN jobs j ON j.id = rj.job
     LEFT JOIN contaminated_jobs c ON c.job = j.id WHERE rj.run = ? AND j.kind = 'rollout' ORDER BY j.rowid`,
    run,
  );
  const inherited = lesson
    ? `Its stages were offered the contaminated lesson ${lesson}.`
    : trainedOn && `Its arm trained on ${trainedOn}, which is contaminated.`;
  const reason =
    inherited ?? `Its rollout ${rollouts.find(({ marked }) => marked)?.label ?? ''} is contaminated.`;
  store.run('INSERT INTO contaminated_runs (run, reason) VALUES (?, ?)', run, reason);
  markContaminated(store, run, reason);

  const arm = armNamed(findStudy(store, study).manifest, source.arm);
  const tainted = new Set<string>();
  for (const job of graphOf(arm, training)) {
    const own = job.kind === 'rollout' ? rollouts.find(({ label }) => label === job.label) : undefined;
    const inherits = inherited ? !isBase(job) : job.after.some((before) => tainted.has(nameOf(before)));
    if (inherits || own?.marked) tainted.add(nameOf(job));
    if (inherits && own) markJob(store, own.id, 'Its harness was made from contaminated evidence.');
  }
}
