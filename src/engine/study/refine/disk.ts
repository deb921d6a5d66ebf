// The only code that writes to a user's project.
import {
  chmodSync,
  closeSync,
  fchmodSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../errors.ts';
import type { FileContent } from '../../files.ts';
import { type FileEdit, sameContent } from '../../method/results/change/changes.ts';
import { foldersAbove } from '../../method/results/change/exclusions.ts';

/** The permissions of files and folders before a change, by path. What is missing did not exist. */
export type Modes = ReadonlyMap<string, number>;

/** A project's folder. No path is reached through a symbolic link. */
export class Disk {
  constructor(
    private readonly root: string,
    /** Names the file that each write passes through, so that one left by a kill can be found. */
    private readonly id: string,
  ) {}

  /** The link that a path is, or lies behind. */
  linkAt(path: string): string | undefined {
    return [...foldersAbove(path).reverse(), path].find((each) => this.#stat(each)?.isSymbolicLink());
  }

  exists(path: string): boolean {
    return this.#stat(path) !== undefined;
  }

  /** Whether the file at `path` is exactly this. Null asks that there be no file, though there may be a folder. */
  holds(path: string, content: FileContent | null): boolean {
    if (this.linkAt(path) !== undefined) return false;
    const stats = this.#stat(path);
    if (!content) return !stats || stats.isDirectory();
    if (!stats?.isFile() || stats.size !== content.bytes.length) return false;
    // Windows has no such bit.
    const executable = process.platform === 'win32' ? content.executable : (stats.mode & 0o100) !== 0;
    return sameContent({ bytes: readFileSync(join(this.root, path)), executable }, content);
  }

  modesOf(edits: readonly FileEdit[]): Modes {
    const paths = new Set(edits.flatMap(({ path }) => [path, ...foldersAbove(path)]));
    return new Map(
      [...paths].flatMap((path) => {
        const stats = this.#stat(path);
        return stats ? [[keyOf(path, stats.isDirectory()), stats.mode & 0o7777] as const] : [];
      }),
    );
  }

  /**
   * Takes each file from `before` to `after`, and returns the paths that held neither, which it leaves alone.
   * It can be stopped anywhere, and then be run again in either direction.
   */
  carryOut(edits: readonly FileEdit[], modes: Modes, direction: 'forward' | 'back'): string[] {
    const strays: string[] = [];
    const isDue = ({ path, before, after }: FileEdit): boolean => {
      if (this.holds(path, before)) return true;
      if (!this.holds(path, after)) strays.push(path);
      return false;
    };
    const folders = [...new Set(edits.flatMap(({ path }) => foldersAbove(path)))].sort().reverse();
    for (const folder of ['', ...folders]) {
      if (this.linkAt(this.#passage(folder)) === undefined && this.exists(this.#passage(folder))) {
        rmSync(join(this.root, this.#passage(folder)));
      }
    }

    // Removals go first, since a file may give way to a folder of its name, or a folder to a file.
    for (const edit of edits) if (!edit.after && isDue(edit)) unlinkSync(join(this.root, edit.path));
    const needed = new Set(edits.flatMap(({ path, after }) => (after ? foldersAbove(path) : [])));
    for (const folder of folders) {
      const wasThere = direction === 'back' && modes.has(keyOf(folder, true));
      if (!needed.has(folder) && !wasThere) this.#removeIfEmpty(folder);
    }
    for (const edit of edits) if (edit.after && isDue(edit)) this.#write(edit.path, edit.after, modes);
    return strays;
  }

  /** The file is whole at every moment, and a hard link to the old one is not written through. */
  #write(path: string, { bytes, executable }: FileContent, modes: Modes): void {
    for (const folder of foldersAbove(path).reverse()) {
      if (this.#stat(folder)?.isDirectory()) continue;
      mkdirSync(join(this.root, folder));
      const mode = modes.get(keyOf(folder, true));
      if (mode !== undefined) chmodSync(join(this.root, folder), mode);
    }
    if (this.exists(path) && !this.#stat(path)?.isFile()) {
      throw new InputError(`${path} is a folder that still holds something.`);
    }
    const target = join(this.root, path);
    const passage = join(dirname(target), this.#passage(''));
    const file = openSync(passage, 'wx', executable ? 0o777 : 0o666);
    try {
      const mode = modes.get(path);
      if (mode !== undefined) fchmodSync(file, withExecution(mode, executable === true));
      writeFileSync(file, bytes);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(passage, target);
  }

  #passage(folder: string): string {
    return `${folder && `${folder}/`}.tackroom-${this.id}.tmp`;
  }

  #removeIfEmpty(folder: string): void {
    if (this.linkAt(folder) !== undefined || !this.#stat(folder)?.isDirectory()) return;
    if (readdirSync(join(this.root, folder)).length === 0) rmdirSync(join(this.root, folder));
  }

  #stat(path: string): Stats | undefined {
    try {
      return lstatSync(join(this.root, path), { throwIfNoEntry: false });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
      throw error;
    }
  }
}

const keyOf = (path: string, isFolder: boolean): string => (isFolder ? `${path}/` : path);

/** Whoever may read an executable may run it. */
function withExecution(mode: number, executable: boolean): number {
  if (executable === ((mode & 0o100) !== 0)) return mode;
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}
