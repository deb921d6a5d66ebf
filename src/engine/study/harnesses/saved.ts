import { InputError } from '../../errors.ts';
import { textFiles } from '../../files.ts';
import { type Harness, sameHarness } from '../../harness/harness.pure.ts';
import { harnessFrom } from '../../harness/normalize.ts';
import { checkPins } from '../../harness/pins.pure.ts';
import { applyEdits, type Edit } from '../../harness/problem.pure.ts';
import { type SurfaceName, SURFACES } from '../../harness/surface.pure.ts';
import { collectGarbage } from '../../store/garbage.ts';
import { newId, resolveId } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { putTextTree, readTextTree } from '../../store/trees.ts';

/** A named harness, as its latest version stands. */
export interface SavedHarness {
  id: string;
  name: string;
  surface: SurfaceName;
  /** For a study's `pinned`. Saving drops those that no longer match anything. */
  pins: string[];
  version: number;
  tree: string;
  note: string;
  savedAt: number;
  /** How many files its draft changes. */
  unsaved: number;
}

export interface Version {
  version: number;
  tree: string;
  note: string;
  savedAt: number;
}

export interface NewHarness {
  name: string;
  surface: SurfaceName;
  files: Harness;
  note: string;
  pins?: string[];
}

type Row = Omit<SavedHarness, 'pins'> & { pins: string };

const HARNESSES = { table: 'harnesses', noun: 'saved harness', remedy: 'It may have been deleted.' };

const SELECT = `SELECT h.id, h.name, h.surface, h.pins, v.version, v.tree, v.note, v.created_at AS savedAt,
    (SELECT count(*) FROM harness_drafts WHERE harness = h.id) AS unsaved
  FROM harnesses h JOIN harness_versions v ON v.harness = h.id
    AND v.version = (SELECT max(version) FROM harness_versions WHERE harness = h.id)`;

const fromRow = (row: Row): SavedHarness => ({ ...row, pins: JSON.parse(row.pins) as string[] });

/** Last saved first. */
export function listHarnesses(store: Store): SavedHarness[] {
  return store.all<Row>(`${SELECT} ORDER BY savedAt DESC`).map(fromRow);
}

export function findHarness(store: Store, typed: string): SavedHarness {
  return fromRow(store.one(`${SELECT} WHERE h.id = ?`, resolveId(store, HARNESSES, typed)));
}

/** Newest first. */
export function versionsOf(store: Store, id: string): Version[] {
  return store.all(
    'SELECT version, tree, note, created_at AS savedAt FROM harness_versions WHERE harness = ? ORDER BY version DESC',
    id,
  );
}

/** Returns its id. */
export function createHarness(store: Store, harness: NewHarness): string {
  const { name, surface, files, note, pins = [] } = harness;
  const id = newId();
  store.write(() => {
    requireFreeName(store, name, id);
    store.run(
      'INSERT INTO harnesses (id, name, surface, pins) VALUES (?, ?, ?, ?)',
      ...[id, name, surface, JSON.stringify(pins)],
    );
    addVersion(store, { id, surface, version: 0 }, files, note);
  });
  return id;
}

/**
 * Makes a version from the latest one and `edits`, unless they change nothing. It need not be valid.
 * Since edits are whole files, those that another window saved meanwhile are kept.
 */
export function saveEdits(store: Store, id: string, edits: readonly Edit[]): SavedHarness {
  return store.write(() => {
    const saved = findHarness(store, id);
    const latest = readTextTree(store, saved.tree);
    const files = applyEdits(latest, edits);
    if (!sameHarness(files, latest)) addVersion(store, saved, files, '');
    setPins(store, saved.id, pinsIn(saved, files));
    // What was typed since the edits were sent stays in the draft.
    keepDraft(store, saved.id, draftOf(store, saved.id));
    return findHarness(store, id);
  });
}

/** Notes the present text of these files. One that is back to what was saved leaves the draft. */
export function keepDraft(store: Store, id: string, edits: readonly Edit[]): void {
  store.write(() => {
    const saved = findHarness(store, id);
    const latest = readTextTree(store, saved.tree);
    for (const edit of edits) {
      store.run('DELETE FROM harness_drafts WHERE harness = ? AND path = ?', saved.id, edit.path);
      if ((latest.get(edit.path) ?? null) !== edit.text)
        store.run('INSERT INTO harness_drafts VALUES (?, ?, ?)', saved.id, edit.path, edit.text);
    }
  });
}

export function draftOf(store: Store, id: string): Edit[] {
  return store.all('SELECT path, text FROM harness_drafts WHERE harness = ? ORDER BY path', id);
}

/** The pins that match something in these files. A study would refuse the others. */
export function pinsIn({ surface, pins }: Pick<SavedHarness, 'surface' | 'pins'>, files: Harness): string[] {
  return pins.filter((pin) => checkPins(SURFACES[surface], files, [pin]).length === 0);
}

export function setPins(store: Store, id: string, pins: readonly string[]): void {
  store.run('UPDATE harnesses SET pins = ? WHERE id = ?', JSON.stringify(pins), id);
}

export function renameHarness(store: Store, id: string, name: string): void {
  store.write(() => {
    requireFreeName(store, name, id);
    store.run('UPDATE harnesses SET name = ? WHERE id = ?', name, id);
  });
}

export function setNote(store: Store, id: string, version: number, note: string): void {
  store.run('UPDATE harness_versions SET note = ? WHERE harness = ? AND version = ?', note, id, version);
}

/** Studies keep the versions that they ran. */
export function deleteHarness(store: Store, id: string): void {
  store.run('DELETE FROM harnesses WHERE id = ?', id);
  collectGarbage(store);
}

/** `wanted`, or that with the first number that makes it free. */
export function freeName(store: Store, wanted: string): string {
  let name = wanted;
  for (let n = 2; store.get('SELECT 1 FROM harnesses WHERE name = ?', name); n++) name = `${wanted} ${n}`;
  return name;
}

function addVersion(
  store: Store,
  { id, surface, version }: Pick<SavedHarness, 'id' | 'surface' | 'version'>,
  files: Harness,
  note: string,
): void {
  const unfit = harnessFrom(SURFACES[surface], textFiles(files)).problems.find(
    ({ rule }) => rule !== 'off-surface',
  );
  if (unfit) throw new InputError(unfit.path === '.' ? unfit.message : `${unfit.path}: ${unfit.message}`);
  store.run(
    'INSERT INTO harness_versions (harness, version, tree, note, created_at) VALUES (?, ?, ?, ?, ?)',
    ...[id, version + 1, putTextTree(store, files), note, Date.now()],
  );
}

function requireFreeName(store: Store, name: string, id: string): void {
  if (store.get('SELECT 1 FROM harnesses WHERE name = ? AND id != ?', name, id))
    throw new InputError(`There is already a harness named "${name}". Choose another name.`);
}
