import { z } from 'zod';
import { InputError } from '../errors.ts';
import { SURFACE_NAMES } from '../harness/surface.pure.ts';
import type { Harness } from '../harness/harness.pure.ts';
import { readBlob } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import { listTree } from '../store/trees.ts';
import { CHANGE_KINDS, itemsOf } from './changes.ts';
import { FATES } from './labels.pure.ts';
import { WORDING, wordingOf } from './lesson.ts';
import { selectRetirements } from './retirements.ts';
import { selectLessons } from './rows.ts';
import type { Content } from './strip.ts';
import { authorshipOf, insertVersion } from './versions.ts';

export const SIDECAR = 'tackroom-library.json';

const id = z.string().regex(/^[\w-]{1,64}$/);
const [text, time, count] = [z.string(), z.int().min(0).max(8e15), z.int().min(0)];
const bit = z.literal([0, 1]);
const path = text.regex(
  /^(?!(?:.*\/)?\.\.?(?:\/|$))[^/\\:\0]+(?:\/[^/\\:\0]+)*$/,
  'is not a path inside a harness',
);

const columns = z
  .strictObject({
    ...{
      library: text,
      version: count,
      retirement: id.nullable(),
      owner: text,
      expires: time.nullable(),
      name: text,
    },
    ...{ approved: bit, contaminated: bit, withdrawn: bit, named: bit, frozen: bit, review: bit },
  })
  .partial();

const version = z.object({
  ...(Object.fromEntries(WORDING.map((field) => [field, text])) as Record<
    (typeof WORDING)[number],
    typeof text
  >),
  harness: id,
  reason: text,
  createdAt: time,
  curated: z.boolean(),
  afterGrading: z.boolean(),
  strippedFor: id.nullable(),
  strippedFrom: count.nullable(),
});

const retirement = z.object({
  id,
  version: count.nullable(),
  spared: z.array(id),
  choices: z.record(id, z.enum(FATES)),
  cause: id.nullable(),
  mergedInto: id.nullable(),
  reason: text,
  at: time,
});

const trial = z.object({
  study: id,
  version: count,
  tasks: z.array(text),
  controls: z.array(text),
  repeats: count,
  solver: text,
  scripted: bit,
  createdAt: time,
  scores: z.array(z.object({ task: text, seed: z.int().nullable(), arm: text, score: z.number() })),
});

const lesson = z.object({
  id,
  /** Where its present version lies as plain files, if it is in use. */
  folder: text.nullable(),
  domain: text.min(1),
  surface: z.enum(SURFACE_NAMES),
  baseHarness: id,
  task: text.nullable(),
  taskHash: text.nullable(),
  adopted: text.nullable(),
  rollout: text.nullable(),
  step: count.nullable(),
  scripted: bit,
  createdAt: time,
  version: count,
  retirement: id.nullable(),
  approved: bit,
  contaminated: bit,
  owner: text,
  expires: time.nullable(),
  parents: z.array(id),
  versions: z.array(version).min(1),
  retirements: z.array(retirement),
  trials: z.array(trial),
});

/** All that is known of a library, free of any one data folder. */
export const recordSchema = z.object({
  format: z.literal(1, 'was written by a newer Tackroom, which you need to read it'),
  name: text.min(1).max(300),
  frozen: bit,
  review: bit,
  lessons: z.array(lesson),
  log: z.array(
    z.object({
      id,
      kind: z.enum(CHANGE_KINDS),
      reason: text,
      undoes: id.nullable(),
      at: time,
      items: z.array(
        z.object({ lesson: id.nullable(), before: columns, after: columns, derived: z.boolean() }),
      ),
    }),
  ),
  /** By tree id and then by path: a key of `texts`. */
  trees: z.record(id, z.record(path, id)),
  texts: z.record(id, text),
});

export type LibraryRecord = z.infer<typeof recordSchema>;
export type LessonRecord = LibraryRecord['lessons'][number];
export type TrialRecord = LessonRecord['trials'][number];

/** `folders` gives the folder of each lesson that has one, by its id. */
export function recordOf(
  store: Store,
  name: string,
  folders: ReadonlyMap<string, string> = new Map(),
): LibraryRecord {
  const settings = store.one<Pick<LibraryRecord, 'frozen' | 'review'>>(
    'SELECT frozen, review FROM libraries WHERE name = ?',
    name,
  );
  const lessons = store
    .all<Omit<LessonRecord, 'folder' | 'parents' | 'versions' | 'retirements' | 'trials'>>(
      `SELECT id, domain, surface, base_harness AS baseHarness, task, task_hash AS taskHash, adopted, rollout, step,
         scripted, created_at AS createdAt, version, retirement, approved, contaminated, owner, expires
       FROM lessons WHERE library = ? AND NOT withdrawn ORDER BY rowid`,
      name,
    )
    .map((row): LessonRecord => ({
      ...row,
      folder: folders.get(row.id) ?? null,
      ...historyOf(store, row.id),
    }));

  const record: LibraryRecord = {
    format: 1,
    name,
    ...settings,
    lessons,
    log: logOf(store, name, lessons),
    trees: {},
    texts: {},
  };
  for (const tree of lessons.flatMap(({ baseHarness, versions }) => [
    baseHarness,
    ...versions.map(({ harness }) => harness),
  ])) {
    record.trees[tree] ??= Object.fromEntries(
      listTree(store, tree).map(({ path, blob }) => {
        record.texts[blob] ??= readBlob(store, blob).toString();
        return [path, blob];
      }),
    );
  }
  return record;
}

function historyOf(
  store: Store,
  id: string,
): Pick<LessonRecord, 'parents' | 'versions' | 'retirements' | 'trials'> {
  const contents = selectLessons(store, 'l.id = ?', id);
  return {
    parents: store
      .all<{ parent: string }>('SELECT parent FROM lesson_parents WHERE lesson = ?', id)
      .map(({ parent }) => parent),
    versions: authorshipOf(store, id).map(({ version, ...authorship }) => {
      const content = contents[version - 1];
      return { ...wordingOf(content ?? {}), harness: content?.harness ?? '', ...authorship };
    }),
    retirements: selectRetirements(store, 'r.lesson = ?', id).map(({ lesson, ...retirement }) => retirement),
    trials: trialRecords(store, id),
  };
}

/** Oldest first. */
export function trialRecords(store: Store, lesson: string): TrialRecord[] {
  return store
    .all<{ json: string }>(
      `SELECT json_object('study', t.study, 'version', version, 'tasks', json(tasks), 'controls', json(controls),
         'repeats', repeats, 'solver', solver, 'scripted', scripted, 'createdAt', created_at, 'scores', json(s.scores)) AS json
       FROM trials t JOIN trial_scores s USING (study) WHERE lesson = ? ORDER BY created_at`,
      lesson,
    )
    .map(({ json }) => JSON.parse(json) as TrialRecord);
}

/** `scores` is null for a trial whose study is in this store. */
export function insertTrial(
  store: Store,
  lesson: string,
  trial: Omit<TrialRecord, 'scores'> & Partial<TrialRecord>,
): void {
  const [tasks, controls, scores] = [trial.tasks, trial.controls, trial.scores].map(
    (list) => list && JSON.stringify(list),
  );
  store.run(
    `INSERT OR IGNORE INTO trials (study, lesson, version, tasks, controls, repeats, solver, scripted, scores, created_at)
     VALUES (@study, @lesson, @version, @tasks, @controls, @repeats, @solver, @scripted, @scores, @createdAt)`,
    { ...trial, lesson, tasks, controls, scores },
  );
}

/** Imports are left out: each is a fact about one data folder, and would make every round trip differ. */
function logOf(store: Store, name: string, lessons: readonly LessonRecord[]): LibraryRecord['log'] {
  const ids = new Set(lessons.map((each) => each.id));
  return store
    .all<Omit<LibraryRecord['log'][number], 'items'>>(
      `SELECT id, kind, reason, undoes, at FROM library_changes WHERE kind != 'import' AND id IN (
         SELECT change FROM change_items WHERE library = @name OR lesson IN (SELECT id FROM lessons WHERE library = @name))
       ORDER BY at, rowid`,
      { name },
    )
    .map((change) => ({
      ...change,
      items: itemsOf(store, change.id)
        .filter((item) => (item.lesson === null ? item.library === name : ids.has(item.lesson)))
        .map(({ library, ...item }) => ({
          ...item,
          before: columns.parse(item.before),
          after: columns.parse(item.after),
        })),
    }))
    .filter(({ items }) => items.length > 0);
}

export function harnessIn({ trees, texts }: LibraryRecord, tree: string): Harness {
  const missing = (): never => {
    throw new InputError(`${SIDECAR} lacks the files of harness ${tree}. Export the library again.`);
  };
  // A key such as "constructor" must not find what every object inherits.
  const at = <T>(all: Record<string, T>, key: string): T =>
    (Object.hasOwn(all, key) ? all[key] : null) ?? missing();
  return new Map(Object.entries(at(trees, tree)).map(([file, key]) => [file, at(texts, key)]));
}

export function exportedContent(record: LibraryRecord, { versions }: LessonRecord, number: number): Content {
  const version = versions[number - 1];
  return { ...wordingOf(version ?? {}), files: harnessIn(record, version?.harness ?? '') };
}

/** Stores one of a record's versions as the lesson's next, and gives its number. */
export function addVersion(
  store: Store,
  record: LibraryRecord,
  id: string,
  version: LessonRecord['versions'][number],
): number {
  const [cause] = selectRetirements(store, 'r.id = ?', version.strippedFor);
  return insertVersion(store, id, {
    ...version,
    files: harnessIn(record, version.harness),
    strippedFor: cause?.id ?? null,
  });
}

/** The lessons that were written out as plain files, by their folders. */
export function listedFolders(record: LibraryRecord | null): Map<string, LessonRecord> {
  return new Map(
    record?.lessons.flatMap((each) => (each.folder === null ? [] : [[each.folder.normalize(), each]])),
  );
}
