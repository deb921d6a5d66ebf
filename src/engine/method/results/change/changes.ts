import type { FileContent } from '../../../files.ts';
import { readBlob } from '../../../store/blobs.ts';
import type { Store } from '../../../store/store.ts';
import { putTree } from '../../../store/trees.ts';
import { listed } from '../../../text.pure.ts';
import type { CheckResult } from './checks.ts';
import { type Versions, versionsOf } from './survey.ts';

/** One file of a change. Null where it does not exist. */
export interface FileEdit {
  path: string;
  before: FileContent | null;
  after: FileContent | null;
}

/** What was found of a change as it was collected. */
export interface Findings {
  checks: CheckResult[];
  /** The protected paths that it touches. */
  trespasses: string[];
  skipped: { path: string; reason: string }[];
}

export interface Change extends Findings {
  /** The id of the tree of the files that it adds or alters. */
  files: string;
  removed: string[];
}

export function saveChange(store: Store, job: string, edits: readonly FileEdit[], findings: Findings): void {
  const files = new Map(edits.flatMap(({ path, after }) => (after ? [[path, after] as const] : [])));
  const removed = edits.flatMap(({ path, after }) => (after ? [] : path));
  store.write(() =>
    store.run(
      'INSERT OR REPLACE INTO changes VALUES (?, ?, ?)',
      ...[job, putTree(store, files), JSON.stringify({ ...findings, removed })],
    ),
  );
}

export function changeOf(store: Store, job: string): Change | undefined {
  const row = store.get<{ files: string; rest: string }>(
    'SELECT files, rest FROM changes WHERE job = ?',
    job,
  );
  return row && { ...(JSON.parse(row.rest) as Omit<Change, 'files'>), files: row.files };
}

export function contentOf(store: Store, versions: Versions, path: string): FileContent | null {
  const version = versions.get(path);
  return version ? { bytes: readBlob(store, version.blob), executable: version.executable } : null;
}

/** Sorted by path. `inputs` is the id of the tree that the change was made to. */
export function editsOf(store: Store, inputs: string, change: Change): FileEdit[] {
  const [before, after] = [versionsOf(store, inputs), versionsOf(store, change.files)];
  return [...after.keys(), ...change.removed]
    .sort()
    .map((path) => ({ path, before: contentOf(store, before, path), after: contentOf(store, after, path) }));
}

export function sameContent(a: FileContent | null, b: FileContent | null): boolean {
  return a && b ? Buffer.compare(a.bytes, b.bytes) === 0 && !a.executable === !b.executable : a === b;
}

/** Why a change may not be applied, whatever state the project is in. */
export function objectionTo({ checks, trespasses }: Findings): string | undefined {
  if (trespasses.length) return `It changes what is protected: ${listed(trespasses)}.`;
  const failed = checks.find(({ failure }) => failure !== null);
  return failed && `The check \`${failed.command}\` ${failed.failure ?? ''}.`;
}
