import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { InputError, messageOf } from '../errors.ts';
import { type Files, textFiles, textOf } from '../files.ts';
import { listFolder, readFolder, unreadable } from '../folder.ts';
import { guessSurface } from '../harness/folder.ts';
import type { Harness } from '../harness/harness.pure.ts';
import { harnessFrom } from '../harness/normalize.ts';
import type { Problem } from '../harness/problem.pure.ts';
import { type SurfaceName, SURFACES } from '../harness/surface.pure.ts';
import { type Experience, parseExperience, renderExperience } from './experience.ts';
import { wordingOf } from './lesson.ts';
import { type LibraryRecord, recordSchema, SIDECAR } from './record.ts';
import type { Content } from './strip.ts';

const DEEPEST = 10;
const SIDECAR_LIMIT_MB = 400;

/** One `harnesses/<slug>/` as it lies on disk. */
export interface Entry extends Experience {
  /** From the library's root. */
  folder: string;
  domain: string;
  surface: SurfaceName;
  files: Harness;
  /** The files that a harness cannot hold. */
  refused: Problem[];
}

const subfolders = (dir: string): string[] =>
  listFolder(dir).flatMap((entry) =>
    entry.isDirectory() && entry.name !== 'node_modules' ? join(dir, entry.name) : [],
  );

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

function isDomain(dir: string): boolean {
  const harnesses = join(dir, 'harnesses');
  return (
    isFolder(harnesses) && subfolders(harnesses).some((entry) => existsSync(join(entry, 'EXPERIENCE.md')))
  );
}

export const hasSidecar = (dir: string): boolean => existsSync(join(dir, SIDECAR));

function search(dir: string, wanted: (dir: string) => boolean, depth = 0): string[] {
  if (wanted(dir)) return [dir];
  return depth < DEEPEST ? subfolders(dir).flatMap((each) => search(each, wanted, depth + 1)) : [];
}

/** The exports, and the domain folders of reference libraries, at or below `path`. */
export function findLibraries(path: string): string[] {
  const dir = resolve(basename(path) === SIDECAR ? join(path, '..') : path);
  return isFolder(dir) ? search(dir, (each) => hasSidecar(each) || isDomain(each)) : [];
}

export function readSidecar(dir: string): LibraryRecord {
  const file = join(dir, SIDECAR);
  if (statSync(file).size > SIDECAR_LIMIT_MB * 2 ** 20)
    throw new InputError(`${file} is over the limit of ${SIDECAR_LIMIT_MB} MB. Split the library.`);
  let json: unknown;
  try {
    json = JSON.parse(textOf(readFileSync(file)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw unreadable(file, error);
    throw new InputError(
      `${file} is not JSON (${messageOf(error)}). Resolve any merge conflict in it, or export again.`,
    );
  }
  const { data, error } = recordSchema.safeParse(json);
  if (!data)
    throw new InputError(
      `${file}: ${error.issues[0]?.path.join('.')} ${error.issues[0]?.message}. Mend it, or export again.`,
    );

  const lessons = new Map(data.lessons.map((lesson) => [lesson.id, lesson]));
  const astray =
    data.lessons.find(
      (each) =>
        lessons.get(each.id) !== each ||
        (each.retirement && !each.retirements.some(({ id }) => id === each.retirement)),
    )?.id ??
    data.log.flatMap(({ items }) => items).find(({ lesson }) => lesson !== null && !lessons.has(lesson))
      ?.lesson;
  if (astray)
    throw new InputError(`${file} contradicts itself about lesson ${astray}. Mend it, or export again.`);
  return data;
}

export interface Entries {
  entries: Entry[];
  /** The folders whose EXPERIENCE.md is missing, or has no cue or no advice. */
  unreadable: string[];
  warnings: string[];
}

/** Every entry at or below `root`. */
export async function readEntries(root: string): Promise<Entries> {
  const found: Entries = { entries: [], unreadable: [], warnings: [] };
  for (const dir of search(root, isDomain)) {
    const index = existsSync(join(dir, 'INDEX.md')) ? textOf(readFileSync(join(dir, 'INDEX.md'))) : '';
    const domain = /^\s*# Library [—–-] (.*\S)/i.exec(index)?.[1] ?? basename(dir);
    const folders = subfolders(join(dir, 'harnesses'));
    const present = new Set(folders.map((folder) => basename(folder)));
    for (const [, slug = ''] of index.matchAll(/^## `harnesses\/([^`/]+)\/`/gm)) {
      if (!present.has(slug))
        found.warnings.push(`${join(dir, 'INDEX.md')} lists ${slug}, but its folder is missing.`);
    }
    for (const path of folders) {
      const files = await readFolder(path);
      const folder = relative(root, path).replaceAll('\\', '/').normalize();
      const entry = entryFrom(files);
      if (entry) found.entries.push({ ...entry, title: entry.title || basename(path), domain, folder });
      // What is left once an export has removed a lesson is the user's own notes.
      else if (files.has('EXPERIENCE.md') || isFolder(join(path, 'harness'))) found.unreadable.push(folder);
    }
  }
  return found;
}

function entryFrom(files: Files): Omit<Entry, 'folder' | 'domain'> | null {
  const experience = parseExperience(textOf(files.get('EXPERIENCE.md')?.bytes ?? new Uint8Array()));
  if (!experience) return null;
  const tree = new Map(
    [...files].flatMap(([path, file]) =>
      path.startsWith('harness/') ? [[path.slice('harness/'.length), file] as const] : [],
    ),
  );
  const surface = guessSurface(tree);
  const { harness, problems } = harnessFrom(surface, tree);
  return { ...experience, surface: surface.name, files: harness, refused: problems };
}

/** What a version says once it has been written out and read back. */
export function asWritten(content: Content, surface: SurfaceName): Content {
  const wording = parseExperience(renderExperience({ ...content, title: '', adopted: null }, ''));
  return {
    ...wordingOf(wording ?? {}),
    files: harnessFrom(SURFACES[surface], textFiles(content.files)).harness,
  };
}
