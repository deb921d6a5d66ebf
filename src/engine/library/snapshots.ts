import { readText } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import type { Lesson } from './lesson.ts';
import { addLibrary } from './libraries.ts';
import { retirementsOver } from './retirements.ts';
import { CURRENT, selectLessons, STATE } from './rows.ts';
import { meaningfulWords, phrase, searchable } from './terms.ts';

export interface SnapshotRequest {
  run: number;
  domain: string;
  task: string;
  taskHash: string;
  /** The library of this arm and seed. */
  own: string;
  /** A named library, of which only what it held when the study began is offered. */
  named: string | null;
  /** Which of its domains are offered: by default the task's own. */
  domains?: 'same' | 'any' | 'other';
  studyBegan: number;
}

const MOST_QUERY_WORDS = 200;

/** The lessons offered to a task's stages, most relevant first. The first call fixes them for good. */
export function snapshotFor(store: Store, request: SnapshotRequest): Lesson[] {
  const { run, own, named } = request;
  store.write(() => {
    if (store.get('SELECT 1 FROM snapshots WHERE run = ?', run)) return;
    if (named !== null) addLibrary(store, named, true);
    addLibrary(store, own, false);
    store.run('UPDATE libraries SET joins = ? WHERE name = ?', named, own);
    store.run(
      'INSERT INTO snapshots (run, own, named, taken_at) VALUES (?, ?, ?, ?)',
      run,
      own,
      named,
      Date.now(),
    );

    ranked(store, run, eligible(store, request)).forEach((version, rank) =>
      store.run('INSERT INTO offers (run, version, rank) VALUES (?, ?, ?)', run, version, rank),
    );
    for (const { id } of retirementsOver(store, own))
      store.run('INSERT INTO bans (run, retirement) VALUES (?, ?)', run, id);
  });
  return offeredTo(store, run);
}

/** Gives a task the very library that another saw, and holds it to the same retirements. */
export function copySnapshot(store: Store, from: number, to: number): void {
  const tables = { snapshots: 'own, named, taken_at', offers: 'version, rank', bans: 'retirement' };
  store.write(() => {
    for (const [table, columns] of Object.entries(tables)) {
      store.run(
        `INSERT INTO ${table} (run, ${columns}) SELECT ?, ${columns} FROM ${table} WHERE run = ?`,
        to,
        from,
      );
    }
  });
}

interface Entry {
  id: number;
  cue: string;
  advice: string;
}

function eligible(store: Store, request: SnapshotRequest): Entry[] {
  return store.all(
    `SELECT v.id, v.cue || ' ' || v.applies AS cue, v.advice FROM lessons l JOIN lesson_versions v ON v.lesson = l.id
     WHERE ${CURRENT} AND l.library IN (@own, @named) AND ${STATE} = 'active' AND NOT l.contaminated
       AND CASE iif(l.library = @own, 'same', @domains)
         WHEN 'same' THEN l.domain = @domain WHEN 'other' THEN l.domain != @domain ELSE TRUE END
       AND iif(l.library = @own, NOT EXISTS (SELECT 1 FROM libraries WHERE name = @named AND frozen), l.joined_at <= @studyBegan)
       AND (l.approved OR NOT EXISTS (SELECT 1 FROM libraries WHERE name IN (l.library, @named) AND review))
       AND l.id NOT IN (
         -- The task's own lessons, and those that they were merged into.
         WITH RECURSIVE mine (id, retirement) AS (
           SELECT id, retirement FROM lessons WHERE task = @task OR task_hash = @taskHash
           UNION SELECT survivor.id, survivor.retirement FROM mine JOIN retirements r ON r.id = mine.retirement
           JOIN lessons survivor ON survivor.id = r.merged_into
         ) SELECT id FROM mine)
     ORDER BY l.rowid`,
    { ...request, domains: request.domains ?? 'same' },
  );
}

/** By BM25 against the task's prompt. The index holds these lessons alone, so no other library sways the order. */
function ranked(store: Store, run: number, entries: readonly Entry[]): number[] {
  const { prompt } = store.one<{ prompt: string }>(
    'SELECT prompt FROM task_runs r JOIN study_tasks USING (study, task) WHERE r.id = ?',
    run,
  );
  const words = meaningfulWords(readText(store, prompt)).slice(0, MOST_QUERY_WORDS);
  const ids = entries.map(({ id }) => id);
  if (ids.length < 2 || words.length === 0) return ids;

  store.db.exec(
    "CREATE VIRTUAL TABLE IF NOT EXISTS temp.ranking USING fts5 (cue, advice, content = '', tokenize = 'porter unicode61')",
  );
  for (const { id, cue, advice } of entries) {
    store.run(
      'INSERT INTO ranking (rowid, cue, advice) VALUES (?, ?, ?)',
      id,
      searchable(cue),
      searchable(advice),
    );
  }
  const matches = store.all<{ id: number }>(
    'SELECT rowid AS id FROM ranking(?) ORDER BY bm25(ranking, 2, 1), rowid',
    words.map(phrase).join(' OR '),
  );
  store.run("INSERT INTO ranking (ranking) VALUES ('delete-all')");
  return [...new Set([...matches.map(({ id }) => id), ...ids])];
}

/** Most relevant first. */
export function offeredTo(store: Store, run: number): Lesson[] {
  const offers = store.all<{ version: number; rank: number }>(
    'SELECT version, rank FROM offers WHERE run = ?',
    run,
  );
  const ranks = new Map(offers.map(({ version, rank }) => [version, rank]));
  const rankOf = ({ versionId }: Lesson): number => ranks.get(versionId) ?? 0;
  return selectLessons(store, 'v.id IN (SELECT version FROM offers WHERE run = ?)', run).sort(
    (a, b) => rankOf(a) - rankOf(b),
  );
}

export function recordReads(store: Store, job: string, lessons: readonly Lesson[]): void {
  for (const { versionId } of lessons) {
    store.run('INSERT OR IGNORE INTO reads (job, version) VALUES (?, ?)', job, versionId);
  }
}
