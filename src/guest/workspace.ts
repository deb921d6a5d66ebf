import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { messageOf } from '../engine/errors.ts';
import { WORKSPACE, type FileChange, type Listed } from '../engine/sandbox/sandbox.ts';
import type { Disk, Entry } from './machine.ts';
import { isSafePath, LIMITS, MIB } from './protocol.ts';

type Found = { path: string; entry: Entry } | Skipped;

interface Skipped {
  path: string;
  reason: string;
}

type CollectedEntry = Skipped | { path: string; executable: boolean; bytes: Uint8Array };

interface Version {
  stamp: string | undefined;
  digest: string;
}

const NOT_A_FILE = { folder: 'a folder', link: 'a symbolic link', special: 'not a regular file' };
const TOO_LARGE = `larger than the limit of ${LIMITS.fileBytes / MIB} MiB`;

/** The store's `hashOf`, which calls a function that an image's older Node lacks. */
const hashOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex').slice(0, 32);

const absolute = (...segments: string[]): string => posix.resolve(WORKSPACE, ...segments);

/** The files of a sandbox, with the same rules and messages on any disk. */
export class Workspace {
  readonly #disk: Disk;
  #versions: Map<string, Version> | undefined;

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  async write(path: string, bytes: Uint8Array, executable: boolean): Promise<void> {
    try {
      const existing = await this.#find(absolute(path), 'follow');
      if (existing && existing.kind !== 'file') throw new Error(`it is ${NOT_A_FILE[existing.kind]}`);
      await this.#disk.write(absolute(path), bytes, executable || existing?.executable === true);
    } catch (error) {
      throw new Error(`Cannot write ${path}: ${reasonOf(error)}`, { cause: error });
    }
  }

  async read(path: string): Promise<Uint8Array> {
    try {
      const { kind, size } = await this.#disk.stat(absolute(path), 'follow');
      if (kind !== 'file') throw new Error(`it is ${NOT_A_FILE[kind]}`);
      if (size > LIMITS.fileBytes) throw new Error(`it is ${TOO_LARGE}`);
      return await this.#contents(absolute(path));
    } catch (error) {
      throw new Error(`Cannot read ${path}: ${reasonOf(error)}`, { cause: error });
    }
  }

  async *collect(folder: string): AsyncGenerator<CollectedEntry> {
    let room = LIMITS.collectedBytes;
    for await (const found of this.#walk(absolute(folder))) {
      if ('reason' in found) {
        yield found;
        continue;
      }
      const { path, entry } = found;
      try {
        if (entry.size > LIMITS.fileBytes) throw new Error(TOO_LARGE);
        const bytes = await this.#contents(absolute(folder, path));
        if (bytes.length > room)
          throw new Error(`past the limit of ${LIMITS.collectedBytes / MIB} MiB in all`);
        room -= bytes.length;
        yield { path, executable: entry.executable, bytes };
      } catch (error) {
        yield { path, reason: reasonOf(error) };
      }
    }
  }

  async list(folders: string[]): Promise<Listed[]> {
    const listed: Listed[] = [];
    for (const folder of folders) {
      let names: string[];
      try {
        names = await this.#disk.list(absolute(folder));
      } catch {
        listed.push({ path: folder, kind: 'special', executable: false, hash: null });
        continue;
      }
      for (const name of names) {
        const path = folder ? `${folder}/${name}` : name;
        const {
          kind = 'special',
          size = 0,
          executable = false,
        } = (await this.#find(absolute(path), 'keep')) ?? {};
        const readable = kind === 'file' && size <= LIMITS.fileBytes;
        const hash = readable ? await this.#contents(absolute(path)).then(hashOf, () => null) : null;
        listed.push({ path, kind, executable, hash });
      }
    }
    return listed;
  }

  async changes(): Promise<FileChange[]> {
    const before = this.#versions;
    const after = new Map<string, Version>();
    // In a task's own image the working folder may be a link, which the slash follows.
    for await (const found of this.#walk(`${WORKSPACE}/`)) {
      if ('entry' in found) after.set(found.path, await this.#version(found.path, found.entry));
    }
    this.#versions = after;
    if (!before) return [];

    return [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((path): FileChange[] => {
      const [was, is] = [before.get(path)?.digest, after.get(path)?.digest];
      if (was === is) return [];
      return [{ path, change: was === undefined ? 'added' : is === undefined ? 'removed' : 'modified' }];
    });
  }

  async #version(path: string, { stamp, size, executable }: Entry): Promise<Version> {
    const known = this.#versions?.get(path);
    if (known && stamp !== undefined && known.stamp === stamp) return known;
    const bytes = size > LIMITS.fileBytes ? undefined : await this.#contents(absolute(path)).catch(() => {});
    const contents = bytes ? createHash('sha1').update(bytes).digest('base64') : (stamp ?? size);
    return { stamp, digest: `${contents} ${String(executable)}` };
  }

  /** A file may have grown since its size was checked. */
  async #contents(path: string): Promise<Uint8Array> {
    const bytes = await this.#disk.read(path);
    if (bytes.length > LIMITS.fileBytes) throw new Error(TOO_LARGE);
    return bytes;
  }

  /** Breadth first, so that one crowded folder cannot hide the files above it. Follows no link. */
  async *#walk(root: string): AsyncGenerator<Found> {
    const top = await this.#find(root, 'keep');
    if (!top) return;
    if (top.kind !== 'folder') {
      yield { path: '.', reason: top.kind === 'link' ? NOT_A_FILE.link : 'not a folder' };
      return;
    }

    let left = LIMITS.entries;
    const folders = [''];
    for (const folder of folders) {
      let names: string[] = [];
      try {
        names = await this.#disk.list(absolute(root, folder));
      } catch (error) {
        yield { path: folder || '.', reason: reasonOf(error) };
      }
      for (const name of names.sort()) {
        const path = folder ? `${folder}/${name}` : name;
        if (left-- === 0) {
          yield { path, reason: `this and the rest are past the limit of ${LIMITS.entries} entries` };
          return;
        }
        const entry = await this.#find(`${root}/${path}`, 'keep');
        if (!isSafePath(path)) yield { path, reason: 'an unsafe name' };
        else if (!entry) yield { path, reason: 'unreadable' };
        else if (entry.kind === 'folder') folders.push(path);
        else yield entry.kind === 'file' ? { path, entry } : { path, reason: NOT_A_FILE[entry.kind] };
      }
    }
  }

  async #find(path: string, links: 'follow' | 'keep'): Promise<Entry | undefined> {
    try {
      return await this.#disk.stat(path, links);
    } catch {
      return undefined;
    }
  }
}

/** "no such file or directory", from "ENOENT: no such file or directory, stat '/a'". */
function reasonOf(error: unknown): string {
  return messageOf(error).replace(/^E[A-Z]+: ([^,]+).*/s, '$1');
}
