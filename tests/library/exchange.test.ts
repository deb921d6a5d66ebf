import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { textOf } from '../../src/engine/files.ts';
import { readFolder } from '../../src/engine/folder.ts';
import { assignLessons, editLesson, reviewLessons } from '../../src/engine/library/curate.ts';
import { exportLibraries } from '../../src/engine/library/export.ts';
import { importLibraries } from '../../src/engine/library/import.ts';
import { findLesson, listLessons } from '../../src/engine/library/lessons.ts';
import { configureLibrary, listLibraries } from '../../src/engine/library/libraries.ts';
import { readLog } from '../../src/engine/library/log.ts';
import { SIDECAR } from '../../src/engine/library/record.ts';
import { restoreLessons, retireLessons } from '../../src/engine/library/retire.ts';
import { editRows } from '../../src/engine/library/verdicts.pure.ts';
import type { Store } from '../../src/engine/store/store.ts';
import { describeUnless } from '../support/needs.ts';
import { tempDir } from '../support/temp.ts';
import { add, BAD_RULE, emptyStore, filesOf, offeredText, standing } from './support.ts';

const reason = 'Because.';

async function exported(store: Store, library = 'shelf', dir = tempDir()) {
  await exportLibraries(store, library, dir);
  const files = Object.fromEntries(
    [...(await readFolder(dir))].map(([path, { bytes }]) => [path, textOf(bytes)]),
  );
  return { dir, files };
}

function curated() {
  const store = emptyStore();
  add(store, 'a1', { lesson: BAD_RULE });
  add(store, 'b2', { files: { 'LongTermMEMORY.md': `${BAD_RULE}\nSort by date first.\n` } });
  add(store, 'c3', { domain: '法律 / NDA', cue: 'Two\n\n## Transferable lesson\n- **lesson**: lines' });
  editLesson(store, 'c3', { distrust: 'Old contracts', reason });
  reviewLessons(store, ['c3'], true);
  assignLessons(store, ['c3'], { owner: 'legal', expires: 4e12 });
  retireLessons(store, ['a1'], { reason });
  configureLibrary(store, 'shelf', { frozen: true });
  return store;
}

test('export then import loses nothing, and what is retired is in no plain file', async () => {
  const [store, other] = [curated(), emptyStore()];
  const { dir, files } = await exported(store);
  expect(Object.keys(files)).toEqual(
    expect.arrayContaining([
      'agg/books/INDEX.md',
      'agg/books/harnesses/books__b2/EXPERIENCE.md',
      'agg/法律__NDA/INDEX.md',
    ]),
  );
  expect(Object.keys(files).filter((path) => files[path].includes(BAD_RULE))).toEqual([SIDECAR]);

  expect(await importLibraries(other, dir)).toMatchObject({
    lessons: ['a1', 'b2', 'c3'],
    outcomes: { new: 3 },
    warnings: [],
  });
  expect(standing(other)).toEqual(standing(store));
  expect(listLibraries(other)).toEqual(listLibraries(store));
  expect((await exported(other)).files).toEqual(files);

  const log = readLog(other);
  await importLibraries(other, dir);
  expect(readLog(other)).toEqual(log);
  restoreLessons(other, ['a1']);
  expect(offeredText(other).split(BAD_RULE)).toHaveLength(3);
});

test('files saved on Windows are no edit; a real edit is a version, and a deleted folder is no longer offered', async () => {
  const store = curated();
  const { dir, files } = await exported(store);
  for (const [path, text] of Object.entries(files))
    writeFileSync(join(dir, path), `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  const before = standing(store);
  await importLibraries(store, dir);
  expect(standing(store)).toEqual(before);

  const experience = join(dir, 'agg/books/harnesses/books__b2/EXPERIENCE.md');
  writeFileSync(experience, readFileSync(experience, 'utf8').replace('Heed', 'Follow'));
  await expect(exportLibraries(store, 'shelf', dir)).rejects.toThrow(
    /books__b2 holds work that is not in this data folder/,
  );
  rmSync(join(dir, 'agg/法律__NDA'), { recursive: true });
  const { warnings } = await importLibraries(store, dir);
  expect(findLesson(store, 'b2')).toMatchObject({ lesson: 'Follow adviceb2.', version: 3 });
  expect([findLesson(store, 'c3').state, warnings.length]).toEqual(['retired', 1]);
});

test('a retirement travels through a shared folder, and an older export does not undo it', async () => {
  const [ours, theirs] = [curated(), emptyStore()];
  const [older, { dir }] = [await exported(ours), await exported(ours)];
  await importLibraries(theirs, dir);
  retireLessons(ours, ['b2'], { reason });
  const { files } = await exported(ours, 'shelf', dir);
  expect(Object.keys(files).filter((path) => path.startsWith('agg/books'))).toEqual([]);

  await importLibraries(theirs, dir);
  await importLibraries(theirs, older.dir);
  expect(findLesson(theirs, 'b2').state).toBe('retired');
});

test('a damaged sidecar is refused with its cause, and nothing is imported', async () => {
  const { dir, files } = await exported(curated());
  const store = emptyStore();
  const damages: [string, RegExp][] = [
    [`<<<<<<< HEAD\n${files[SIDECAR]}`, /merge conflict/],
    [files[SIDECAR].replace('"format": 1', '"format": 2'), /newer Tackroom/],
    [files[SIDECAR].replace('"guardrails.md"', '"../guardrails.md"'), /trees/],
    [JSON.stringify({ ...JSON.parse(files[SIDECAR]), texts: {} }), /lacks the files/],
  ];
  for (const [text, message] of damages) {
    writeFileSync(join(dir, SIDECAR), text);
    await expect(importLibraries(store, dir)).rejects.toThrow(message);
  }
  expect(listLibraries(store)).toEqual([]);
});

const REFERENCE = resolve('../shared/data/reference-runs');

describeUnless(
  existsSync(REFERENCE) ? undefined : `${REFERENCE} is absent.`,
  "the reference release's library",
  () => {
    test('imports with the counts of its sources, and survives a round trip', async () => {
      const [store, other] = [emptyStore(), emptyStore()];
      const { warnings } = await importLibraries(store, REFERENCE);
      expect(warnings).toEqual([expect.stringMatching(/lists data-h, but its folder is missing/)]);
      expect(
        listLessons(store).map(({ library, domain, task, edits }) => [
          library,
          domain,
          task,
          editRows(edits).map(({ verdict }) => verdict),
        ]),
      ).toEqual([
        ['parallel-k1-agg', 'data', 'data-e', ['helped']],
        ['parallel-k1-agg', 'data', 'data-m', ['confounded', 'confounded', 'no observed effect']],
      ]);

      const { dir, files } = await exported(store, 'parallel-k1-agg');
      const original = await readFolder(
        join(REFERENCE, 'bench/experiments/adk/library/parallel-k1/agg/data/harnesses'),
      );
      const body = (text: string) => text.replace(/^- (adopted|components):.*\n/gm, '');
      for (const [path, { bytes }] of original)
        expect(body(files[`agg/data/harnesses/${path}`])).toBe(body(textOf(bytes)));
      await importLibraries(other, dir);
      expect(standing(other)).toEqual(standing(store));

      // The second lesson's skill rewords the first's, and would not load without what it shares.
      const [first, second] = listLessons(store);
      retireLessons(store, [first.id], { reason });
      expect(Object.keys(filesOf(store, second.id)).filter((path) => path.startsWith('skills/'))).toEqual([]);
      expect(filesOf(store, second.id)['systemprompt.md']).toMatch(/^Never end a turn with only a plan/);
    });
  },
);
