import { isBase, type JobKind, nameOf } from '../../jobs/graph.pure.ts';
import type { EditResult } from '../../method/edit.ts';
import { graphOf } from '../../method/methods.ts';
import type { Store } from '../../store/store.ts';
import { readTextTree } from '../../store/trees.ts';
import { armNamed } from '../manifest.ts';
import { findStudy } from '../studies.ts';
import { findHarness, pinsIn } from './saved.ts';

interface ByHand {
  by: 'hand';
  harness: string;
  name: string;
  version: number;
  note: string;
  /** Those of its harness's pins that match something in this version. */
  pins: string[];
}

interface ByStage {
  by: 'stage';
  job: string;
  kind: JobKind;
  label: string;
  study: string;
  studyName: string;
  run: number;
  task: string;
  scripted: boolean;
  notes: string;
  /** Its study's. */
  pins: string[];
  /** The other stages whose harnesses it was shown. */
  sources: { label: string; tree: string }[];
}

interface ByLesson {
  by: 'lesson';
  lesson: string;
  version: number;
}

/** It came from outside as a study's base, or is an edit that was probed and never saved. */
interface ByStudy {
  by: 'study' | 'probe';
  study: string;
  studyName: string;
}

type Making = (ByHand | ByStage | ByLesson | ByStudy) & { at: number; parent: string | null };

/** One harness of a lineage, and how it first came to be. */
export type Ancestor = { tree: string } & (Making | { by: 'unknown'; parent: null });

/** The harness itself, then what it was made from, back to one that came from outside. */
export function lineageOf(store: Store, tree: string): Ancestor[] {
  const lineage: Ancestor[] = [];
  for (let next: string | null = tree; next !== null;) {
    const first = firstMaking(store, next);
    lineage.push({ tree: next, ...(first ?? { by: 'unknown', parent: null }) });
    const parent: string | null = first?.parent ?? null;
    next = lineage.some((ancestor) => ancestor.tree === parent) ? null : parent;
  }
  return lineage;
}

/** The same files may be arrived at many times. A probe comes before its edit is saved, and so counts last. */
function firstMaking(store: Store, tree: string): Making | undefined {
  const makings = [byHand, byStage, byLesson, asBase].flatMap((find) => find(store, tree) ?? []);
  return makings.sort((a, b) => a.at - b.at)[0] ?? byProbe(store, tree);
}

function byLesson(store: Store, tree: string): Making | undefined {
  return store.get(
    `SELECT 'lesson' AS by, v.lesson, v.version, v.created_at AS at, l.base_harness AS parent
     FROM lesson_versions v JOIN lessons l ON l.id = v.lesson
     WHERE v.harness = ? AND v.harness != l.base_harness ORDER BY v.id LIMIT 1`,
    tree,
  );
}

function byProbe(store: Store, tree: string): Making | undefined {
  return store.get(
    `SELECT 'probe' AS by, s.id AS study, s.name AS studyName, s.created_at AS at, other.harness AS parent
     FROM probes p JOIN studies s ON s.id = p.study
     JOIN task_runs r ON r.study = s.id AND r.arm = 'edit'
     JOIN task_runs other ON other.study = s.id AND other.arm = 'parent'
     WHERE r.harness = ? ORDER BY r.id LIMIT 1`,
    tree,
  );
}

function byHand(store: Store, tree: string): Making | undefined {
  const row = store.get<Omit<ByHand, 'pins'> & { at: number; parent: string | null }>(
    `SELECT 'hand' AS by, h.id AS harness, h.name, v.version, v.note, v.created_at AS at, earlier.tree AS parent
     FROM harness_versions v JOIN harnesses h ON h.id = v.harness
     LEFT JOIN harness_versions earlier ON earlier.harness = h.id AND earlier.version = v.version - 1
     WHERE v.tree = ? ORDER BY v.created_at, v.version LIMIT 1`,
    tree,
  );
  return row && { ...row, pins: pinsIn(findHarness(store, row.harness), readTextTree(store, tree)) };
}

function asBase(store: Store, tree: string): Making | undefined {
  return store.get(
    `SELECT 'study' AS by, s.id AS study, s.name AS studyName, s.created_at AS at, NULL AS parent
     FROM task_runs r JOIN studies s ON s.id = r.study
     WHERE r.harness = ? AND s.id NOT IN (SELECT study FROM probes) ORDER BY r.id LIMIT 1`,
    tree,
  );
}

function byStage(store: Store, tree: string): Making | undefined {
  type Row = Pick<ByStage, 'job' | 'kind' | 'label' | 'study' | 'run' | 'task'>;
  const row = store.get<Row & { arm: string; result: string; at: number; parent: string }>(
    `SELECT j.id AS job, j.kind, j.label, j.study, r.id AS run, r.task, r.arm, j.result, j.harness AS parent,
       (SELECT min(started_at) FROM attempts WHERE job = j.id) AS at
     FROM jobs j JOIN run_jobs rj ON rj.job = j.id JOIN task_runs r ON r.id = rj.run
     WHERE j.output = ? AND j.harness != j.output AND j.kind IN ('propose', 'compose') ORDER BY at LIMIT 1`,
    tree,
  );
  if (!row) return undefined;

  const { arm, result, ...stage } = row;
  const { name: studyName, manifest } = findStudy(store, stage.study);
  const planned = graphOf(armNamed(manifest, arm)).find((job) => nameOf(job) === nameOf(stage));
  const shown = new Set(planned?.after.filter((job) => !isBase(job)).map(({ label }) => label));
  const sources = store
    .all<ByStage['sources'][number]>(
      `SELECT j.label, j.output AS tree FROM run_jobs rj JOIN jobs j ON j.id = rj.job
       WHERE rj.run = ? AND j.kind IN ('propose', 'compose') AND j.output IS NOT NULL ORDER BY j.label`,
      stage.run,
    )
    .filter(({ label }) => shown.has(label));
  const { notes } = JSON.parse(result) as EditResult;
  return {
    by: 'stage',
    ...stage,
    studyName,
    scripted: manifest.scripted,
    notes,
    pins: manifest.spec.pinned,
    sources,
  };
}
