import { InputError } from '../../errors.ts';
import { EXECUTORS } from '../../executors/executors.ts';
import type { SurfaceName } from '../../harness/surface.pure.ts';
import { splitModel } from '../../models/settings.ts';
import type { Store } from '../../store/store.ts';
import { alignSteps } from '../../trajectory/align.pure.ts';
import { listNotes, type Note } from '../../trajectory/notes.ts';
import { type Outline, unpackOutline } from '../../trajectory/outline.pure.ts';
import { outlineOf } from '../../trajectory/outline.ts';
import { requestCounts } from '../egress/log.ts';
import { findRollout, type RolloutHeader } from '../rollouts.ts';
import { findStudy, type Study } from '../studies.ts';
import { type ComponentEdit, editsBetween } from './edits.ts';
import { type Fork, forkOf } from './fork.ts';

/** A trajectory, with all that the viewer shows beside its steps. */
export interface Lane extends RolloutHeader {
  notes: Note[];
  network: ReturnType<typeof requestCounts>;
  /** Why it may have seen an answer. */
  contaminated: string | null;
  /** Its replies are on record. */
  forkable: boolean;
  /** Its steps carry marks, so a component that has none never fired. */
  marked: boolean;
  /** Null for an import. */
  surface: SurfaceName | null;
  /** The model's context in tokens, where its study states one. */
  context: number | null;
  /** The models of its study, which a fork can go on with. */
  models: string[];
  /** How its harness differs from the first lane's. Null unless both are rollouts of a study. */
  edits: ComponentEdit[] | null;
  /** Other rollouts of its task, in its study, under the very same harness. */
  twins: { id: string; label: string }[];
  fork: Fork | null;
}

/** What the asker has already. */
export interface Known {
  version: string | null;
  /** By trajectory, the last step that it need not be sent again. */
  settled: Record<string, number>;
}

export interface Comparison {
  lanes: Lane[];
  missing: { id: string; reason: string }[];
  /** Changes whenever the steps do. Null while they may change at any moment. */
  version: string | null;
  /** Null if the version is the known one. `alignment` is JSON, and each outline starts after `settled`. */
  steps: { outlines: Outline[]; alignment: string } | null;
}

/** All from one snapshot, so the alignment never names a step that the outlines lack. */
export function compare(store: Store, ids: readonly string[], known?: Known): Comparison {
  return store.db.transaction((): Comparison => {
    const headers = new Map<string, RolloutHeader>();
    const missing: Comparison['missing'] = [];
    for (const id of ids) {
      try {
        const header = findRollout(store, id);
        headers.set(header.trajectory, header);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        missing.push({ id, reason: error.message });
      }
    }

    const [first] = headers.values();
    const lanes = Array.from(headers.values(), (header) => laneOf(store, header, first ?? header));
    const version = lanes.some(({ running }) => running)
      ? null
      : JSON.stringify(lanes.map(({ trajectory, totals }) => [trajectory, totals]));
    const unchanged = version !== null && version === known?.version;
    return { lanes, missing, version, steps: unchanged ? null : stepsOf(store, lanes, known) };
  })();
}

function stepsOf(store: Store, lanes: readonly Lane[], known?: Known): Comparison['steps'] {
  const whole = lanes.map(({ trajectory }) => ({ trajectory, outline: outlineOf(store, trajectory) }));
  return {
    alignment: JSON.stringify(alignSteps(whole.map(({ outline }) => unpackOutline(outline)))),
    outlines: whole.map(({ trajectory, outline }) => {
      const after = known?.settled[trajectory];
      return after ? outlineOf(store, trajectory, after) : outline;
    }),
  };
}

/** A stage's `harness` is the one that it edited, which had no part in what it did. */
function harnessRun({ kind, harness }: RolloutHeader): string | null {
  return kind === 'rollout' ? harness : null;
}

function laneOf(store: Store, header: RolloutHeader, first: RolloutHeader): Lane {
  const study = header.study === null ? null : findStudy(store, header.study);
  const surface = study && EXECUTORS[study.manifest.spec.executor].surface;
  const [before, after] = [harnessRun(first), harnessRun(header)];
  const recorded = !!store.get('SELECT 1 FROM calls WHERE job = ?', header.job);
  const fork = study && forkOf(store, study, header);
  return {
    ...header,
    // A fork's one rollout is the base of a study of its own, which says nothing here.
    label: fork ? `fork@${fork.step}` : header.label,
    fork,
    forkable: after !== null && recorded,
    marked: recorded,
    notes: listNotes(store, header.trajectory),
    network: requestCounts(store, header.trajectory),
    contaminated:
      store.get<{ reason: string }>('SELECT reason FROM contaminated_jobs WHERE job = ?', header.job)
        ?.reason ?? null,
    surface,
    context: study && contextOf(study, header.model ?? ''),
    models: [...new Set(Object.values(study?.manifest.models ?? {}))],
    edits: surface && before && after ? editsBetween(store, surface, before, after) : null,
    twins: after === null ? [] : twinsOf(store, header),
  };
}

function contextOf({ manifest }: Study, model: string): number | null {
  const settings = manifest.providers[splitModel(model).provider];
  return settings && 'context' in settings ? (settings.context ?? null) : null;
}

function twinsOf(store: Store, { study, task, job, harness }: RolloutHeader): Lane['twins'] {
  return store.all(
    `SELECT DISTINCT j.id, j.label FROM task_runs r JOIN run_jobs rj ON rj.run = r.id JOIN jobs j ON j.id = rj.job
     WHERE r.study = ? AND r.task = ? AND j.id != ? AND j.harness = ? AND j.kind = 'rollout'
       AND j.result IS NOT NULL
     ORDER BY j.label NOT LIKE 'base%', r.id, j.label`,
    ...[study, task, job, harness],
  );
}
