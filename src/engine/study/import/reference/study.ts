import { groupBy } from '../../../collections.pure.ts';
import { hashOf } from '../../../hash.ts';
import type { Arm } from '../../../method/arm.ts';
import { VERSION } from '../../../paths.ts';
import type { Store } from '../../../store/store.ts';
import { putTree } from '../../../store/trees.ts';
import type { Warn } from '../../../trajectory/formats/draft.ts';
import { counted } from '../../../text.pure.ts';
import type { Manifest } from '../../manifest.ts';
import { deleteStudy, lockStudy } from '../../ownership.ts';
import { specSchema } from '../../spec.ts';
import { setStatus } from '../../studies.ts';
import { taskRunsOf } from '../../task-runs.ts';
import type { ImportFolder } from '../folder.ts';
import { Layout } from './layout.ts';
import { type Mode, MODES } from './records.ts';
import type { Sweep } from './sweeps.ts';
import { TaskImport } from './task.ts';

const UNKNOWN = 'unknown';

/** Stores a sweep as a study, unless it is here already, and gives its id. */
export function saveSweep(store: Store, folder: ImportFolder, sweep: Sweep, warn: Warn): string {
  const id = idOf(folder, sweep);
  const status = store.get<{ status: string }>('SELECT status FROM studies WHERE id = ?', id)?.status;
  if (status === 'done' || status === 'partial') return id;
  // An earlier import of it was killed.
  if (status) deleteStudy(store, id);

  const owned = lockStudy(store, id);
  try {
    const manifest = manifestOf(sweep);
    store.write(() =>
      store.run(
        "INSERT INTO studies (id, name, status, manifest, prompts, created_at) VALUES (?, ?, 'running', ?, ?, ?)",
        ...[id, sweep.name, JSON.stringify(manifest), putTree(store, new Map()), Date.now()],
      ),
    );
    // A transaction for each task, so that a running study is not kept waiting.
    const grades = groupBy(sweep.grades, ({ task }) => task);
    const found = new Map(sweep.tasks.map((task) => [task.summary.task_id, task]));
    for (const [task, domain] of streamOf(sweep)) {
      const context = {
        store,
        folder,
        sweep,
        warn,
        study: id,
        manifest,
        task,
        grades: grades.get(task) ?? [],
      };
      store.write(() => new TaskImport(context).save(domain, found.get(task)));
    }
    const unfinished = new Set(
      taskRunsOf(store, id).flatMap(({ status, task }) => (status === 'done' ? [] : task)),
    );
    if (unfinished.size)
      setStatus(store, id, 'partial', `${counted(unfinished.size, 'task')} failed, or had no record.`);
    else setStatus(store, id, 'done');
  } catch (error) {
    owned.release();
    deleteStudy(store, id);
    throw error;
  }
  owned.release();
  return id;
}

/** A run that has gone on, or of which more files can be seen, is another study. */
function idOf(folder: ImportFolder, sweep: Sweep): string {
  const tasks = sweep.tasks.map((task) => [
    task.summary,
    modesOf(sweep).map((mode) => {
      const layout = new Layout(folder, sweep, task, mode);
      const labels = ['base1', ...(task.summary.modes[mode]?.stages ?? []).map(({ label }) => label)];
      return labels.map((label) => [layout.harness(label) !== undefined, layout.remains(label).logs.length]);
    }),
  ]);
  return hashOf(JSON.stringify([sweep.name, sweep.config, sweep.grades, tasks])).slice(0, 12);
}

/** Each task's domain. The configuration has the order, and the tasks that were asked for and never reached. */
function streamOf({ config, tasks }: Sweep): Map<string, string> {
  const stream = new Map(config?.tasks.map(([domain, task]) => [task, domain]));
  for (const { summary } of tasks) stream.set(summary.task_id, summary.domain || UNKNOWN);
  return stream;
}

function modesOf({ tasks }: Sweep): Mode[] {
  const ran = (['agg', 'seq'] as const).filter((mode) => tasks.some(({ summary }) => summary.modes[mode]));
  return ran.length ? ran : ['agg'];
}

function manifestOf(sweep: Sweep): Manifest {
  const { name, bench, tasks, config, grades, scripted } = sweep;
  const { k = 1, seed = null } = tasks[0]?.summary ?? {};
  const arm = (name: string, settings: Pick<Arm, 'method' | 'mode' | 'k'>): Arm => ({
    ...{ name, ablate: [], library: null, reads: 'domain', trainingTasks: 0 },
    ...settings,
  });
  const { executor: solver = UNKNOWN, improver = UNKNOWN, judge = UNKNOWN } = config ?? {};
  const seeds = seed === null ? undefined : [seed];
  return {
    origin: { kind: 'import', format: 'reference' },
    egress: { mode: 'open', rules: [], gaps: [] },
    arms: [
      ...(grades.some(({ label }) => label === 'base1')
        ? [arm('base', { method: 'base', mode: 'parallel', k: 1 })]
        : []),
      ...modesOf(sweep).map((mode) => arm(MODES[mode], { method: 'harness2', mode: MODES[mode], k })),
    ],
    models: { solver, improver, selector: improver, reflector: improver, judge },
    scripted,
    suiteFormat: { lab: 'lab', jb: 'jobbench' }[bench] ?? (bench.startsWith('wb-') ? 'workbuddy' : UNKNOWN),
    tackroom: VERSION,
    executorVersion: null,
    // The rest says how to run a study, which this one never is.
    spec: { ...specSchema.parse({ tasks: UNKNOWN, k, seeds, models: { solver: 'no/model' } }), name },
    folder: '',
    providers: {},
    sandbox: { type: 'embedded' },
    fingerprint: '',
  };
}
