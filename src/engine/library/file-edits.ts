// What people changed in the plain files of a library's folder, measured from what that folder last held.
import { realpathSync } from 'node:fs';
import { z } from 'zod';
import { InputError } from '../errors.ts';
import { formatProblem } from '../harness/problem.pure.ts';
import type { Store } from '../store/store.ts';
import { localVersion } from './catch-up.ts';
import type { Change } from './changes.ts';
import { checkRevision } from './curate.ts';
import type { Finding } from './findings.pure.ts';
import { asWritten, type Entry } from './folders.ts';
import { applyMerge, contentOf, mergeContent, sameContent } from './merge.ts';
import type { LessonRecord, LibraryRecord } from './record.ts';
import { insertRetirement } from './retirements.ts';
import { lessonById } from './rows.ts';
import type { Content } from './strip.ts';
import { insertVersion, isGraded } from './versions.ts';

/** By lesson: the version that an import made of its files, whether it found none, and the export that it read. */
const memorySchema = z.record(
  z.string(),
  z.object({ version: z.int(), missing: z.boolean(), stamp: z.string(), change: z.string() }),
);

type Memory = z.infer<typeof memorySchema>;

/** A lesson's files as they were when the folder was last exported or imported. */
export interface Baseline extends Omit<Memory[string], 'change'> {
  id: string;
}

const keyOf = (dir: string): string => `imported ${realpathSync(dir)}`;

/** Without this memory, a second import would take the same edit for a new one, and undo what was done since. */
export class FileEdits {
  readonly #memory: Memory;

  constructor(
    readonly store: Store,
    readonly dir: string,
  ) {
    const row = store.get<{ value: string }>('SELECT value FROM preferences WHERE name = ?', keyOf(dir));
    this.#memory = memorySchema.parse(JSON.parse(row?.value ?? '{}'));
  }

  /** For a lesson that the folder's sidecar lists. */
  exported(record: LibraryRecord, lesson: LessonRecord): Baseline {
    const version = localVersion(this.store, record, lesson, lesson.version) ?? 1;
    return this.#baseline(lesson.id, version, `${version} of ${lesson.versions.length}`);
  }

  /** For a lesson that came from the files alone. */
  unlisted(id: string): Baseline {
    return this.#baseline(id, 1, '');
  }

  #baseline(id: string, version: number, stamp: string): Baseline {
    const last = this.#memory[id];
    const holds =
      last?.stamp === stamp && !this.store.get('SELECT 1 FROM library_changes WHERE undoes = ?', last.change);
    return holds ? { ...last, id } : { id, version, stamp, missing: false };
  }

  /** What the entry says, or null if nobody has changed it. What writing and reading alone alter is no change. */
  editIn(entry: Entry, { id, version }: Baseline): Content | null {
    const base = contentOf(this.store, id, version);
    const written = asWritten(base, entry.surface);
    if (sameContent(written, entry) && entry.refused.every(({ path }) => base.files.has(path))) return null;
    return mergeContent(written, entry, base).content;
  }

  /** Merges an edit with whatever was done to the lesson here meanwhile. */
  apply(change: Change, entry: Entry, baseline: Baseline): Finding[] {
    const { store } = this;
    const { id } = baseline;
    const theirs = this.editIn(entry, baseline);
    if (!theirs) return [];

    const [base, ours] = [contentOf(store, id, baseline.version), contentOf(store, id)];
    const merged = mergeContent(base, ours, theirs);
    const skip = (why: string): Finding[] => [
      { outcome: 'skipped', subject: id, warning: `${entry.folder} was skipped. ${why}` },
    ];
    const refused = entry.refused.filter(({ path }) => !base.files.has(path));
    if (refused.length) return skip(refused.map(formatProblem).join(' '));
    try {
      checkRevision(store, lessonById(store, id), ours, merged.content);
    } catch (error) {
      if (error instanceof InputError) return skip(error.message);
      throw error;
    }

    const authorship = {
      reason: 'Edited in the exported files.',
      curated: true,
      afterGrading: isGraded(store, id),
    };
    const version = sameContent(theirs, ours)
      ? lessonById(store, id).version
      : insertVersion(store, id, { ...theirs, ...authorship });
    this.#memory[id] = { version, missing: false, stamp: baseline.stamp, change: change.id };
    const warning = applyMerge(change, id, version, merged);
    return warning ? [{ outcome: 'conflict', subject: id, warning }] : [];
  }

  /** A lesson whose folder was deleted is retired, unless it has been edited here since. */
  applyDeletion(change: Change, folder: string, { id, version, stamp, missing }: Baseline): Finding[] {
    const { store } = this;
    const lesson = lessonById(store, id);
    this.#memory[id] = { version, missing: true, stamp, change: change.id };
    if (missing || lesson.state === 'retired') return [];
    if (lesson.version !== version) {
      const warning = `${folder} was deleted, but lesson ${id} has been edited here since, so it stays in use.`;
      return [{ outcome: 'conflict', subject: id, warning }];
    }
    const reason = 'Its folder was missing from an import.';
    change.setLesson(id, { retirement: insertRetirement(store, { lesson: id, reason }) });
    const warning = `${folder} is missing, so lesson ${id} is no longer offered. \`tackroom library restore ${id}\` brings it back.`;
    return [{ outcome: 'changed', subject: id, warning }];
  }

  save(): void {
    if (Object.keys(this.#memory).length === 0) return;
    this.store.run(
      'INSERT OR REPLACE INTO preferences VALUES (?, ?)',
      keyOf(this.dir),
      JSON.stringify(this.#memory),
    );
  }

  /** A new export is the baseline from now on. */
  forget(): void {
    this.store.run('DELETE FROM preferences WHERE name = ?', keyOf(this.dir));
  }
}
