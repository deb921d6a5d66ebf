import { isUtf8 } from 'node:buffer';
import { type Dirent, lstatSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError, messageOf } from '../../errors.ts';
import { textOf } from '../../files.ts';
import { linkRefused, listFolder, unreadable } from '../../folder.ts';
import { withNewlines } from '../../text.pure.ts';

const MAX_PROMPT_MEBIBYTES = 1;
const MAX_DATA_MEBIBYTES = 16;

/** A link is refused, since it could lead to an answer key. */
export function readText(path: string, mebibytes = MAX_DATA_MEBIBYTES): string {
  let bytes: Buffer;
  try {
    const found = lstatSync(path);
    if (found.isSymbolicLink()) throw linkRefused(path);
    if (found.size > mebibytes * 2 ** 20)
      throw new InputError(`${path} is over ${mebibytes} MiB. Move its long parts into the task's inputs.`);
    bytes = readFileSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
  if (!isUtf8(bytes) || bytes.includes(0)) throw new InputError(`${path} is not UTF-8. Save it as UTF-8.`);
  return withNewlines(textOf(bytes));
}

export function readPrompt(path: string): string {
  const prompt = readText(path, MAX_PROMPT_MEBIBYTES).trim();
  if (prompt === '') throw new InputError(`${path} is empty. Write the assignment in it.`);
  return prompt;
}

/** A benchmark's own JSON or TOML file. */
export function readData<T>(path: string, parse: (text: string) => unknown, schema: z.ZodType<T>): T {
  const text = readText(path);
  try {
    return schema.parse(parse(text));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue
      ? `${z.core.toDotPath(issue.path) || 'the file'}: ${issue.message}`
      : messageOf(error);
    throw new InputError(
      `${path} cannot be used (${cause.trim()}). Mend it, or restore it from the benchmark.`,
    );
  }
}

/** A whole domain or task may be a link: that moves its public and grading parts together. */
export function subfolders(dir: string): string[] {
  return listFolder(dir)
    .filter((entry) => !/^[._]/.test(entry.name) && (entry.isDirectory() || linksToFolder(dir, entry)))
    .map(({ name }) => join(dir, name));
}

function linksToFolder(dir: string, entry: Dirent): boolean {
  const path = join(dir, entry.name);
  try {
    return entry.isSymbolicLink() && statSync(path).isDirectory();
  } catch {
    throw new InputError(`${path} is a link that leads nowhere. Mend or remove it.`);
  }
}

/** Whether `dir` holds a real folder of this name. */
export function hasFolder(dir: string, name: string): boolean {
  const entry = listFolder(dir).find((candidate) => candidate.name === name);
  if (entry?.isSymbolicLink()) throw linkRefused(join(dir, name));
  return entry?.isDirectory() === true;
}

export function holds(dir: string, name: string): boolean {
  return listFolder(dir).some((entry) => entry.name === name);
}

/** The folders from `dir` down that hold `marker`, lazily. An own task's files are never looked into. */
export function* foldersWith(dir: string, marker: string, depth: number): Generator<string> {
  const names = listFolder(dir).map(({ name }) => name);
  if (names.some((name) => name.toLowerCase() === 'task.md')) return;
  if (names.includes(marker)) yield dir;
  else if (depth > 0) for (const child of subfolders(dir)) yield* foldersWith(child, marker, depth - 1);
}
