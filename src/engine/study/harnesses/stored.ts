import { InputError } from '../../errors.ts';
import { guessSurface } from '../../harness/folder.ts';
import type { Harness } from '../../harness/harness.pure.ts';
import { componentOf, type SurfaceName, SURFACES } from '../../harness/surface.pure.ts';
import { resolveId } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { listTree, readTextTree } from '../../store/trees.ts';

const ADOPTIONS_LISTED = 200;

const TREES = { table: 'trees', noun: 'harness', remedy: 'It may have gone with a study that was deleted.' };

/** Any harness in the store, whoever made it. */
export interface StoredHarness {
  id: string;
  surface: SurfaceName;
  files: Harness;
}

/** `typed` is a tree's id, or any unique start of one. */
export function storedHarness(store: Store, typed: string): StoredHarness {
  const id = resolveId(store, TREES, typed);
  const paths = listTree(store, id).map(({ path }) => path);
  const { name: surface } = guessSurface(new Map(paths.map((path) => [path, { bytes: new Uint8Array() }])));
  if (paths.length > 0 && !paths.some((path) => componentOf(SURFACES[surface], path))) {
    throw new InputError(`${typed} names stored files, but they are not a harness. Check the id.`);
  }
  return { id, surface, files: readTextTree(store, id) };
}

/** A harness that a stage made and a task adopted. */
export interface Adopted {
  tree: string;
  label: string;
  study: string;
  studyName: string;
  run: number;
  task: string;
  score: number | null;
  scripted: boolean;
  at: number;
}

/** The latest ones, newest first. */
export function listAdopted(store: Store): Adopted[] {
  return store
    .all<Omit<Adopted, 'scripted'> & { scripted: number }>(
      `SELECT j.harness AS tree, j.label, s.id AS study, s.name AS studyName, r.id AS run, r.task, g.score,
         s.manifest ->> 'scripted' AS scripted, s.created_at AS at
       FROM task_runs r CROSS JOIN run_jobs rj ON rj.run = r.id CROSS JOIN jobs j ON j.id = rj.job
       CROSS JOIN studies s ON s.id = r.study LEFT JOIN grades g ON g.job = j.id
       WHERE j.kind = 'rollout' AND j.label = r.adopted AND j.harness != r.harness
       ORDER BY r.id DESC LIMIT ${ADOPTIONS_LISTED}`,
    )
    .map((row) => ({ ...row, scripted: row.scripted === 1 }));
}
