import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assignLessons, editLesson, reviewLessons } from '../../src/engine/library/curate.ts';
import { exportLibraries } from '../../src/engine/library/export.ts';
import { describeOutcomes } from '../../src/engine/library/findings.pure.ts';
import { importLibraries } from '../../src/engine/library/import.ts';
import { findLesson } from '../../src/engine/library/lessons.ts';
import { listLibraries } from '../../src/engine/library/libraries.ts';
import { undoChange } from '../../src/engine/library/log.ts';
import { SIDECAR } from '../../src/engine/library/record.ts';
import { restoreLessons, retireLessons } from '../../src/engine/library/retire.ts';
import { selectLessons } from '../../src/engine/library/rows.ts';
import type { Store } from '../../src/engine/store/store.ts';
import { tempDir } from '../support/temp.ts';
import { add, emptyStore, filesOf, harness } from './support.ts';

const reason = 'Because.';
const fileOf = (dir: string, path: string) => join(dir, 'agg/books/harnesses/books__a1', path);

function replaceIn(file: string, from: string | RegExp, to: string) {
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
}

async function exported(prepare: (store: Store) => unknown = () => undefined) {
  const [store, dir] = [emptyStore(), tempDir()];
  add(store, 'a1', { files: { 'LongTermMEMORY.md': 'One.\nTwo.\nThree.\n' } });
  add(store, 'b2');
  prepare(store);
  const [push, pull] = [() => exportLibraries(store, 'shelf', dir), () => importLibraries(store, dir)];
  await push();
  return { store, dir, push, pull, experience: fileOf(dir, 'EXPERIENCE.md') };
}

test('edits in the app and in the files are both kept, down to lines of one file', async () => {
  const { store, dir, pull } = await exported();
  const files = harness({ 'LongTermMEMORY.md': 'First.\nTwo.\nThree.\n' });
  editLesson(store, 'a1', { distrust: 'Old ledgers', files, reason });
  replaceIn(fileOf(dir, 'harness/LongTermMEMORY.md'), 'Three', 'Last');

  expect(describeOutcomes((await pull()).outcomes)).toBe('Lessons: 1 changed, 1 unchanged.');
  expect(findLesson(store, 'a1').distrust).toBe('Old ledgers');
  expect(filesOf(store, 'a1')['LongTermMEMORY.md']).toBe('First.\nTwo.\nLast.\n');
});

test('in a conflict the app keeps its wording, the other is a version, and it is said once', async () => {
  const { store, pull, experience } = await exported();
  editLesson(store, 'a1', { lesson: 'Ours.', reason });
  replaceIn(experience, 'Heed advicea1.', 'Theirs.');

  expect(await pull()).toMatchObject({
    outcomes: { conflict: 1 },
    warnings: [expect.stringMatching(/the field lesson.*version 3/)],
  });
  expect([findLesson(store, 'a1').lesson, findLesson(store, 'a1', 3).lesson]).toEqual(['Ours.', 'Theirs.']);
  expect(await pull()).toMatchObject({ outcomes: { unchanged: 2 }, warnings: [] });
});

test('going back to an earlier wording is an edit, in the files as in the app', async () => {
  const { store, push, pull, experience } = await exported((own) =>
    editLesson(own, 'a1', { lesson: 'Second.', reason }),
  );
  replaceIn(experience, 'Second.', 'Heed advicea1.');
  await expect(push()).rejects.toThrow(/holds work that is not in this data folder/);
  await pull();
  expect(findLesson(store, 'a1').lesson).toBe('Heed advicea1.');

  replaceIn(experience, 'Heed advicea1.', 'Second.');
  await pull();
  expect(findLesson(store, 'a1').lesson).toBe('Second.');

  replaceIn(experience, 'Second.', 'Third.');
  await pull();
  editLesson(store, 'a1', { lesson: 'Second.', reason });
  await pull();
  expect(findLesson(store, 'a1').lesson).toBe('Second.');
});

test('an import that was undone can be made again', async () => {
  const { store, pull, experience } = await exported();
  replaceIn(experience, 'Heed', 'Follow');
  await pull();
  undoChange(store);
  await pull();
  expect(findLesson(store, 'a1').lesson).toBe('Follow advicea1.');
});

test('an untouched export leaves the review, owner and expiry alone, and a later one brings them', async () => {
  const { store, dir, push, pull } = await exported((own) => {
    reviewLessons(own, ['a1'], true);
    assignLessons(own, ['a1'], { owner: 'legal', expires: 4e12 });
  });
  const other = emptyStore();
  await importLibraries(other, dir);
  reviewLessons(store, ['a1'], false);
  assignLessons(store, ['a1'], { owner: '', expires: null });
  const cleared = { approved: false, owner: '', expires: null };

  await pull();
  expect(findLesson(store, 'a1')).toMatchObject(cleared);
  await push();
  await importLibraries(other, dir);
  expect(findLesson(other, 'a1')).toMatchObject(cleared);
});

test('a deleted folder retires its lesson once, and not if it has been edited since', async () => {
  const { store, dir, pull } = await exported();
  editLesson(store, 'b2', { lesson: 'Newer.', reason });
  rmSync(join(dir, 'agg'), { recursive: true });
  expect((await pull()).outcomes).toMatchObject({ changed: 1, conflict: 1 });
  expect(['a1', 'b2'].map((id) => findLesson(store, id).state)).toEqual(['retired', 'active']);

  restoreLessons(store, ['a1']);
  await pull();
  expect(findLesson(store, 'a1').state).toBe('active');
});

test("an export keeps the user's own files, and another library's export", async () => {
  const { store, dir, push, pull } = await exported();
  writeFileSync(fileOf(dir, 'NOTES.md'), 'Mine.');
  retireLessons(store, ['a1'], { reason });
  await push();
  expect(['NOTES.md', 'EXPERIENCE.md', 'harness'].map((path) => existsSync(fileOf(dir, path)))).toEqual([
    true,
    false,
    false,
  ]);
  expect((await pull()).warnings).toEqual([]);

  add(store, 'c3', { library: 'other' });
  await expect(exportLibraries(store, 'other', dir)).rejects.toThrow(/an export of the library "shelf"/);
});

test.each([
  ['harness/systemprompt.md', 'Run `python3 scripts/absent.py` first.\n', /absent\.py/],
  ['harness/data.csv', 'a,b\n', /data\.csv/],
  ['EXPERIENCE.md', 'Only a note.\n', /a cue and a lesson/],
])('a lesson with an unfit %s is skipped, and no export overwrites the file', async (path, text, why) => {
  const { store, dir, push, pull } = await exported();
  writeFileSync(fileOf(dir, path), text);
  expect(await pull()).toMatchObject({ outcomes: { skipped: 1 }, warnings: [expect.stringMatching(why)] });
  expect(findLesson(store, 'a1')).toMatchObject({ version: 1, state: 'active' });
  await expect(push()).rejects.toThrow(/holds work/);
});

test('a grown copy with no sidecar grows the library, and brings its edits', async () => {
  const { store: source, dir, push } = await exported();
  const [store, root] = [emptyStore(), tempDir()];
  const copyAs = (name: string) => {
    cpSync(dir, join(root, name), { recursive: true, filter: (path) => !path.endsWith(SIDECAR) });
    return join(root, name);
  };
  await importLibraries(store, copyAs('first'));
  for (const id of ['c3', 'd4', 'e5']) add(source, id, { domain: id === 'e5' ? 'law' : 'books' });
  await push();
  appendFileSync(fileOf(dir, 'harness/LongTermMEMORY.md'), 'Four.\n');

  expect((await importLibraries(store, copyAs('later'))).outcomes).toMatchObject({
    new: 3,
    changed: 1,
    unchanged: 1,
  });
  expect(listLibraries(store)).toMatchObject([{ name: 'first-agg', lessons: 5 }]);
});

const FIELDS = ['cue', 'lesson', 'evidence'] as const;
const step = fc.record({
  action: fc.constantFrom('app', 'file', 'export', 'import'),
  who: fc.constantFrom(0, 1),
  field: fc.constantFrom(...FIELDS),
});

test('two people who edit in the app and in one shared folder lose no edit', async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 14, size: 'max' }), async (steps) => {
    const { store, dir, experience } = await exported();
    const stores = [store, emptyStore()];
    await importLibraries(stores[1], dir);
    /** By field: every wording that was saved in an app or is still in the file. */
    const edits = new Map(FIELDS.map((field) => [field, new Set<string>()]));
    const unread = new Map<string, string>();
    const warnings: string[] = [];
    const pull = async (into: Store) => {
      warnings.push(...(await importLibraries(into, dir)).warnings);
      unread.clear();
    };

    for (const [index, { action, who, field }] of steps.entries()) {
      const text = `Wording ${index}.`;
      if (action === 'import') await pull(stores[who]);
      else if (action === 'export')
        await exportLibraries(stores[who], 'shelf', dir).catch((error: Error) =>
          expect(error.message).toMatch(/holds work/),
        );
      else {
        edits.get(field)!.add(text);
        if (action === 'app') editLesson(stores[who], 'a1', { [field]: text, reason });
        else {
          edits.get(field)!.delete(unread.get(field) ?? '');
          unread.set(field, text);
          replaceIn(experience, new RegExp(String.raw`(?<=^- \*\*${field}\*\*:).*`, 'm'), ` ${text}`);
        }
      }
    }
    for (const each of [...stores, stores[0]]) {
      await pull(each);
      await exportLibraries(each, 'shelf', dir);
    }

    const [first, second] = stores.map((each) => findLesson(each, 'a1'));
    for (const [field, texts] of edits) {
      const kept = selectLessons(store, 'l.id = ?', 'a1').map((version) => version[field]);
      expect(kept).toEqual(expect.arrayContaining([...texts]));
      if (texts.size > 0) expect([...texts]).toContain(first[field]);
      if (warnings.length === 0) expect(first[field]).toBe(second[field]);
    }
  });
  await fc.assert(property, { seed: 16, numRuns: 20 });
});
