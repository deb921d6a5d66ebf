import { textFiles } from '../../../files.ts';
import type { Harness } from '../../../harness/harness.pure.ts';
import { hashOf } from '../../../hash.ts';
import { type JobName, ownedName } from '../../../jobs/graph.pure.ts';
import { importLesson } from '../../../library/import.ts';
import type { Arm } from '../../../method/arm.ts';
import type { EditResult } from '../../../method/edit.ts';
import type { ReflectionResult } from '../../../method/reflect.ts';
import type { RolloutResult } from '../../../method/rollout.ts';
import type { SelectionResult } from '../../../method/select.ts';
import { putBlob } from '../../../store/blobs.ts';
import type { Store } from '../../../store/store.ts';
import { putTextTree, putTree } from '../../../store/trees.ts';
import type { Draft, DraftStep, Warn } from '../../../trajectory/formats/draft.ts';
import type { Manifest } from '../../manifest.ts';
import { ownLibrary } from '../../task-runs.ts';
import type { ImportFolder } from '../folder.ts';
import { Contents } from './contents.ts';
import { type FinishedJob, insertJob } from './jobs.ts';
import { Layout } from './layout.ts';
import { endingOf, selectionOf, statusOf } from './outcome.ts';
import type { Grade, Mode, Selection, Stage, Summary } from './records.ts';
import type { Sweep } from './sweeps.ts';

export const NO_TRAJECTORY = 'The run folder holds no trajectory of this rollout.';
const NO_STEPS = 'The reference release keeps the outcome of a stage, and not its steps.';

interface Context {
  store: Store;
  folder: ImportFolder;
  sweep: Sweep;
  study: string;
  manifest: Manifest;
  task: string;
  /** Those of this task. */
  grades: Grade[];
  warn: Warn;
}

/** The task under one arm. */
interface Run {
  id: number;
  arm: Arm;
  mode: Mode;
  layout: Layout;
  summary: Summary;
  base: Harness | undefined;
}

/** Stores one task of a sweep under each arm. Call it in a transaction. */
export class TaskImport {
  readonly #contents: Contents;

  constructor(private readonly context: Context) {
    this.#contents = new Contents(context.folder, context.sweep.substrate, context.warn);
  }

  /** `found` is undefined for a task that was asked for and has no summary. */
  save(domain: string, found: Sweep['tasks'][number] | undefined): void {
    const { store, folder, sweep, study, manifest, task } = this.context;
    const contents = this.#contents;
    const layouts = found && {
      agg: new Layout(folder, sweep, found, 'agg'),
      seq: new Layout(folder, sweep, found, 'seq'),
    };
    const shown = (name: string): string | undefined =>
      layouts?.agg.shown(name)[0] ?? layouts?.seq.shown(name)[0];
    const base = contents.harness(layouts?.agg.harness('base') ?? layouts?.seq.harness('base')).harness;

    store.run(
      'INSERT INTO study_tasks (study, task, domain, prompt, inputs) VALUES (?, ?, ?, ?, ?)',
      ...[study, task, domain, putBlob(store, contents.text(shown('task.md')))],
      putTree(store, contents.tree(shown('source'))),
    );
    for (const arm of manifest.arms) {
      const mode = arm.mode === 'parallel' ? 'agg' : 'seq';
      const { status, adopted, adoptedBy, reason } = endingOf(arm, mode, found?.summary);
      const { lastInsertRowid } = store.run(
        `INSERT INTO task_runs (study, arm, seed, task, harness, status, adopted, adopted_by, reason)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        ...[study, arm.name, manifest.spec.seeds?.[0], task, putTextTree(store, base ?? new Map())],
        ...[status, adopted, adoptedBy, reason],
      );
      if (!layouts) continue;
      const run = {
        id: Number(lastInsertRowid),
        arm,
        mode,
        layout: layouts[mode],
        summary: found.summary,
        base,
      } as const;
      // The bases are shared, and a sequential run may hold the only copies of them.
      for (let i = 1; i <= arm.k; i++) this.#rollout(run, `base${i}`, base, [layouts.agg, layouts.seq]);
      if (arm.method !== 'base') this.#method(run, domain);
    }
  }

  #method(run: Run, domain: string): void {
    const { summary, mode, layout } = run;
    const harnesses = new Map([['base', run.base]]);
    const stages = summary.modes[mode]?.stages ?? [];
    for (const stage of stages) {
      const round = Number(/\d+$/.exec(stage.label));
      const parent = harnesses.get(mode === 'seq' && round > 1 ? `c${round - 1}` : 'base');
      const unchanged = stage.fell_back || stage.kept_base ? parent : undefined;
      const harness = this.#contents.harness(layout.harness(stage.label)).harness ?? unchanged;
      harnesses.set(stage.label, harness);
      this.#stage(run, stage, parent, harness);
      this.#rollout(run, stage.label, harness, [layout]);
    }
    const selection = selectionOf(summary, mode);
    if (selection) this.#selection(run, selection, domain);
  }

  #stage(run: Run, stage: Stage, parent: Harness | undefined, made: Harness | undefined): void {
    const { label, fell_back, kept_base, notes, error, usd } = stage;
    const outcome = fell_back ? 'fell-back' : kept_base ? 'kept' : 'edited';
    this.#job(run, { kind: /^(inv|dom)\d/.test(label) ? 'propose' : 'compose', label }, () => ({
      result: { outcome, notes, error: error || null, flagged: [] } satisfies EditResult,
      trajectory: this.#outcomeOnly(notes, error, usd),
      harness: parent,
      evidence: this.#contents.tree(run.layout.evidence(label), (name) => !/^(source|library)$/.test(name)),
      output: made && textFiles(made),
    }));
  }

  #rollout(run: Run, label: string, harness: Harness | undefined, layouts: Layout[]): void {
    const { grades, manifest } = this.context;
    this.#job(run, { kind: 'rollout', label }, () => {
      const remains = layouts.map((layout) => layout.remains(label));
      const names = remains.find(({ deliverables }) => deliverables)?.deliverables;
      const output = names && this.#contents.files(names);
      const grade = grades.findLast((row) => row.label === label && (row.mode ?? run.mode) === run.mode);
      const logged = this.#contents.trajectory(remains.flatMap(({ logs }) => logs));
      const trajectory = logged ?? this.#draft([{ kind: 'notice', text: NO_TRAJECTORY }]);
      const status = statusOf(run, label, output?.size, grade);
      const error = status === 'failed' ? run.summary.errors.join(' ') || 'It failed.' : null;
      const ending = status === 'failed' ? 'failed' : 'unknown';
      return {
        result: { status, ending, error } satisfies Omit<RolloutResult, 'trajectory'>,
        trajectory: {
          ...trajectory,
          model: trajectory.model ?? manifest.models.solver,
          scripted: manifest.scripted,
        },
        harness,
        output,
        grade,
      };
    });
  }

  #selection(run: Run, selection: Selection, domain: string): void {
    const { store, study, task, manifest } = this.context;
    const { chosen_label: adopted, id_map: candidates, why, error, usd, experience } = selection;
    // The release gives one cost for selecting and reflecting together.
    this.#job(run, { kind: 'select', label: 'select' }, () => ({
      result: {
        candidates,
        chosen: selection.fallback || !adopted ? null : adopted,
        why,
      } satisfies SelectionResult,
      trajectory: this.#outcomeOnly(why, error, usd),
    }));
    if (!experience || !adopted) return;

    const { surface, harness } = this.#contents.harness(run.layout.harness(adopted));
    const lesson = importLesson(store, {
      ...{ ...experience, domain, task, adopted, why, surface: surface.name, run: run.id },
      library: ownLibrary(study, { arm: run.arm.name, seed: manifest.spec.seeds?.[0] ?? null }),
      harness: harness ?? new Map(),
      base: run.base ?? new Map(),
    });
    this.#job(run, { kind: 'reflect', label: 'reflect' }, () => ({
      result: { outcome: 'recorded', lesson, notes: '' } satisfies ReflectionResult,
      trajectory: this.#outcomeOnly(`${experience.cue}\n\n${experience.lesson}`, '', null),
      harness,
    }));
  }

  #job(run: Run, name: JobName, read: () => Omit<FinishedJob, keyof JobName | 'id' | 'study'>): void {
    const { store, study, task } = this.context;
    const owner = { arm: run.arm.name, seed: null, task, harness: '' };
    const id = hashOf(study + ownedName(owner, name)).slice(0, 16);
    if (!store.get('SELECT 1 FROM jobs WHERE id = ?', id))
      insertJob(store, { id, study, ...name, ...read() });
    store.run('INSERT OR IGNORE INTO run_jobs (run, job) VALUES (?, ?)', run.id, id);
  }

  #outcomeOnly(text: string, error: string, usd: number | null): Draft {
    const { models, scripted } = this.context.manifest;
    const steps: DraftStep[] = [
      { kind: 'notice', text: NO_STEPS },
      { kind: 'message', text },
      { kind: 'notice', text: error, failed: true },
    ];
    return {
      ...this.#draft(steps.filter((step) => step.text)),
      model: models.improver,
      scripted,
      stated: { usd },
    };
  }

  #draft(steps: DraftStep[]): Draft {
    return { format: 'rendered', executor: this.#contents.executor, steps };
  }
}
