import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Disk } from '../machine.ts';

/** File times move in ticks, so a file this fresh could change again and keep its time. */
const SETTLED_MS = 50;

/** Synchronous, because the files are in memory and a thread pool would only add to the wait. */
export const realDisk: Disk = {
  stat(path, links) {
    const stats = links === 'follow' ? statSync(path) : lstatSync(path);
    const { ino, size, mode, ctimeMs } = stats;
    return {
      kind: stats.isFile()
        ? 'file'
        : stats.isDirectory()
          ? 'folder'
          : stats.isSymbolicLink()
            ? 'link'
            : 'special',
      size,
      executable: (mode & 0o100) !== 0,
      stamp: Date.now() - ctimeMs > SETTLED_MS ? `${ino} ${size} ${ctimeMs}` : undefined,
    };
  },
  list: (folder) => readdirSync(folder),
  read: (path) => readFileSync(path),
  write(path, bytes, executable) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
    if (executable) chmodSync(path, 0o755);
  },
};
