import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createWriteStream } from 'node:fs';
import { onTestFinished } from 'vitest';
import { openStore, type Store } from '../../src/engine/store/store.ts';
import { type BundleChoices, exportBundle } from '../../src/engine/study/bundle/export.ts';
import { BundleReader, type Cell, type Entry, writeEntries } from '../../src/engine/study/bundle/file.ts';
import { tablesOf } from '../../src/engine/study/bundle/tables.ts';
import { call, CHECK, ranStudy, type StudyOptions, tasks, write } from '../support/study.ts';
import { tempDir } from '../support/temp.ts';

export function emptyStore() {
  const store = openStore(tempDir());
  onTestFinished(() => store.close());
  return store;
}

/** Two graded tasks under `base` and `harness2`, each of which leaves a lesson. */
export function learningStudy({ files, plays, spec, ...rest }: StudyOptions = {}, ids = ['d/t1', 'd/t2']) {
  return ranStudy({
    files: {
      ...tasks(...ids),
      ...Object.fromEntries(ids.map((id) => [`tasks/${id}/grading/check.py`, `# KEY-MARKER\n${CHECK}`])),
      [`tasks/${ids[0]}/inputs/ledger.csv`]: 'INPUT-MARKER',
      ...files,
    },
    plays: {
      reflect: [call('record_lesson', LESSON)],
      invariant: [write('context/harness/guardrails.md', 'Always reconcile the totals before you deliver.')],
      ...plays,
    },
    spec: { arms: ['base', 'harness2'], ...spec },
    ...rest,
  });
}

const LESSON = {
  cue: 'A ledger with a totals row',
  lesson: 'Reconcile the totals before delivering anything.',
  evidence: 'The base run skipped it.',
  confidence: 'medium',
  edits: 'None.',
};

export async function bundleOf(store: Store, id: string, choices: Partial<BundleChoices> = {}) {
  const path = join(tempDir(), 'study.tackroom');
  await exportBundle(store, id, { inputs: true, grading: false, judgeCalls: false, ...choices }, path);
  return path;
}

export const unpacked = (path: string) => gunzipSync(readFileSync(path)).toString();

export function fileOf(bytes: Uint8Array) {
  const path = join(tempDir(), 'other.tackroom');
  writeFileSync(path, bytes);
  return path;
}

/** A well-formed bundle with other entries. */
export async function altered(path: string, alter: (entry: Entry) => Entry | Entry[]) {
  const reader = new BundleReader(path);
  await reader.schema();
  const copy = join(tempDir(), 'altered.tackroom');
  async function* entries() {
    for await (const entry of reader.entries()) yield* [alter(entry)].flat();
  }
  await writeEntries(entries(), createWriteStream(copy));
  return copy;
}

export const cells = (table: string, column: string, alter: (cell: Cell) => Cell) => (entry: Entry) =>
  'table' in entry && entry.table === table
    ? {
        ...entry,
        rows: entry.rows.map((row) =>
          row.map((cell, at) => (entry.columns[at] === column ? alter(cell) : cell)),
        ),
      }
    : entry;

export function rowCounts(store: Store) {
  return Object.fromEntries(
    Array.from(tablesOf(store).keys(), (name) => [
      name,
      store.one<{ n: number }>(`SELECT count(*) n FROM ${name}`).n,
    ]),
  );
}
