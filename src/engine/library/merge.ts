import { merge } from 'node-diff3';
import { sameHarness } from '../harness/harness.pure.ts';
import type { Store } from '../store/store.ts';
import { readTextTree } from '../store/trees.ts';
import type { Change } from './changes.ts';
import { WORDING, wordingOf } from './lesson.ts';
import { fieldPath, isField, withFields } from './passages.ts';
import { lessonById } from './rows.ts';
import type { Content } from './strip.ts';
import { insertVersion, isGraded } from './versions.ts';

/** What a lesson says in its present version, unless another is asked for. */
export function contentOf(store: Store, id: string, version?: number): Content {
  const lesson = lessonById(store, id, version);
  return { ...wordingOf(lesson), files: readTextTree(store, lesson.harness) };
}

export function sameContent(a: Content, b: Content): boolean {
  return WORDING.every((field) => a[field] === b[field]) && sameHarness(a.files, b.files);
}

export interface Merge {
  content: Content;
  /** The fields and files that both sides changed in the same lines. They stay as `ours` has them. */
  conflicts: string[];
}

/** A three-way merge, field by field and file by file. */
export function mergeContent(base: Content, ours: Content, theirs: Content): Merge {
  const sides = [base, ours, theirs].map((side) => withFields(side.files, side));
  const texts = new Map<string, string>();
  const conflicts: string[] = [];
  for (const path of new Set(sides.flatMap((side) => [...side.keys()]))) {
    const [before, own, other] = sides.map((side) => side.get(path));
    const merged = mergeText(before, own, other);
    if (merged === null) conflicts.push(path.replace(/^:/, 'the field '));
    const text = merged === null ? own : merged;
    if (text !== undefined) texts.set(path, text);
  }
  const wording = wordingOf(Object.fromEntries(WORDING.map((field) => [field, texts.get(fieldPath(field))])));
  return {
    content: { ...wording, files: new Map([...texts].filter(([path]) => !isField(path))) },
    conflicts,
  };
}

/** Undefined stands for a file that is absent, and null for a conflict. */
function mergeText(base?: string, ours?: string, theirs?: string): string | null | undefined {
  if (theirs === base || theirs === ours) return ours;
  if (ours === base) return theirs;
  if (base === undefined || ours === undefined || theirs === undefined) return null;
  const { conflict, result } = merge(ours.split('\n'), base.split('\n'), theirs.split('\n'));
  return conflict ? null : result.join('\n');
}

/** Puts the outcome of a merge with version `theirs` in use. Gives a warning if there was a conflict. */
export function applyMerge(change: Change, id: string, theirs: number, merged: Merge): string | undefined {
  const { store } = change;
  if (sameContent(merged.content, contentOf(store, id, theirs))) change.setLesson(id, { version: theirs });
  else if (!sameContent(merged.content, contentOf(store, id))) {
    const reason = `Merged with version ${theirs} on import.`;
    const next = { ...merged.content, reason, curated: true, afterGrading: isGraded(store, id) };
    change.setLesson(id, { version: insertVersion(store, id, next) });
  }
  if (merged.conflicts.length === 0) return undefined;
  return `Lesson ${id} was edited both here and in the import, in ${merged.conflicts.join(' and ')}. Your wording stays in use, and the other is in version ${theirs}.`;
}
