import type { Harness } from './harness.pure.ts';

export type Rule =
  | 'empty'
  | 'limit'
  | 'encoding'
  | 'off-surface'
  | 'blank'
  | 'budget'
  | 'missing-skill'
  | 'frontmatter'
  | 'skill-name'
  | 'description'
  | 'subagent'
  | 'trigger'
  | 'script-reference'
  | 'hooks'
  | 'python'
  | 'plugin'
  | 'pinned'
  | 'task-value';

export interface Problem {
  /** `.` when the problem is the whole tree's. */
  path: string;
  /** Counted from 1. */
  line: number;
  rule: Rule;
  /** The cause and the remedy, in words that a small model can act on. */
  message: string;
  fix?: Fix;
}

export interface Fix {
  title: string;
  edits: Edit[];
}

/** A file's whole new text, or null to remove it. */
export interface Edit {
  path: string;
  text: string | null;
}

export function formatProblem({ path, line, message }: Problem): string {
  return `${path}:${line}: ${message}`;
}

export function applyEdits(harness: Harness, edits: readonly Edit[]): Harness {
  const edited = new Map(harness);
  for (const { path, text } of edits) {
    if (text === null) edited.delete(path);
    else edited.set(path, text);
  }
  return edited;
}

/** The line of `text` that holds the character at `offset`. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, Math.max(offset, 0)).split('\n').length;
}
