import { LIMITS, MIB } from '../../../../guest/protocol.ts';
import { readIfThere } from '../../../executors/sandbox-io.ts';
import { textOf } from '../../../files.ts';
import { type Listed, type Sandbox, SandboxLostError } from '../../../sandbox/sandbox.ts';
import type { Store } from '../../../store/store.ts';
import { listTree } from '../../../store/trees.ts';
import { type Project, SETUP_FOLDER } from '../../../tasks/project.ts';
import { type Exclusion, Exclusions, folderOf, foldersAbove, isIgnoreFile } from './exclusions.ts';

/** Several times what a project may hold, with its folders. */
export const MOST_ENTRIES = 400_000;
export const FOLDERS_AT_ONCE = 500;

/** Commands leave the others behind as a matter of course, so nobody needs telling. */
const WORTH_TELLING: Partial<Record<Exclusion, string>> = {
  credentials: 'it may hold credentials',
  ignored: 'Git ignores it',
  'unsafe name': 'not every system takes its name',
};

const UNFIT = {
  file: `it is unreadable, or larger than ${LIMITS.fileBytes / MIB} MiB`,
  link: 'it is a symbolic link',
  special: 'it is not a regular file, or cannot be read',
};

export type Versions = ReadonlyMap<string, { blob: string; executable: boolean }>;

export interface Survey {
  /** Added, or changed in content or mode. */
  written: Listed[];
  removed: string[];
  /** What differs, and yet cannot be part of a change. */
  skipped: { path: string; reason: string }[];
  /** The new files and folders among those. */
  excluded: Listed[];
}

/** The project's own files among a task's inputs. */
export function versionsOf(store: Store, tree: string): Versions {
  return new Map(
    listTree(store, tree)
      .filter(({ path }) => !path.startsWith(`${SETUP_FOLDER}/`))
      .map(({ path, blob, executable }) => [path, { blob, executable: executable === 1 }]),
  );
}

/** How a sandbox's working folder differs from `known`. Only hashes cross, and excluded folders are not entered. */
export async function survey(sandbox: Sandbox, project: Project, known: Versions): Promise<Survey> {
  const found: Survey = { written: [], removed: [], skipped: [], excluded: [] };
  const unseen = new Set(known.keys());
  const knownFolders = new Set([...unseen].flatMap(foldersAbove));
  const links = new Set(project.links.map(([path]) => path));
  const taken = new Set([...project.taken, ...links]);
  // A new file must pass the ignore rules both as they were and as they now are.
  const [ignoreFiles, newIgnoreFiles] = [new Map(project.ignoreFiles), new Map(project.ignoreFiles)];
  const rules = [ignoreFiles, newIgnoreFiles].map(
    (texts) => new Exclusions(project.outer, (at) => texts.get(at)),
  );
  const unreadable = new Set<string>();

  const queue = [''];
  for (let count = 0; queue.length;) {
    const entries = await sandbox.list(queue.splice(0, FOLDERS_AT_ONCE));
    if ((count += entries.length) > MOST_ENTRIES) {
      throw new SandboxLostError(`The working folder holds more than ${MOST_ENTRIES} files and folders.`);
    }
    for (const { path, hash } of entries) {
      if (!isIgnoreFile(path) || hash === null || hash === known.get(path)?.blob) continue;
      newIgnoreFiles.set(folderOf(path), textOf((await readIfThere(sandbox, path)) ?? new Uint8Array()));
    }

    for (const entry of entries) {
      const { path, kind, hash, executable } = entry;
      if (links.has(path) && kind !== 'link')
        found.skipped.push({ path, reason: 'it replaces a symbolic link' });
      if (taken.has(path)) continue;
      const was = known.get(path);
      if (!(kind === 'folder' ? knownFolders.has(path) : was)) {
        const exclusion = rules.map((each) => each.of(path, kind === 'folder')).find(Boolean);
        const reason = exclusion && WORTH_TELLING[exclusion];
        if (reason) {
          found.skipped.push({ path, reason });
          found.excluded.push(entry);
        }
        if (exclusion && path) continue;
      }
      if (kind === 'folder') {
        queue.push(path);
        continue;
      }
      unseen.delete(path);
      if (hash === null) {
        found.skipped.push({ path, reason: UNFIT[kind] });
        unreadable.add(path);
      } else if (hash !== was?.blob || executable !== was.executable) found.written.push(entry);
    }
  }
  // What could not be looked at has not been seen to go.
  found.removed = [...unseen].filter((path) => !['', ...foldersAbove(path)].some((at) => unreadable.has(at)));
  return found;
}
