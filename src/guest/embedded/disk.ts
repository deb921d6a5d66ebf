import type { IFileSystem } from 'just-bash';
import { posix } from 'node:path';
import type { Disk } from '../machine.ts';

export function memoryDisk(fs: IFileSystem): Disk {
  return {
    async stat(path, links) {
      const { isFile, isDirectory, size, mode } = await (links === 'follow' ? fs.stat(path) : fs.lstat(path));
      return {
        kind: isFile ? 'file' : isDirectory ? 'folder' : 'link',
        size,
        executable: (mode & 0o100) !== 0,
      };
    },
    list: (folder) => fs.readdir(folder),
    read: (path) => fs.readFileBuffer(path),
    async write(path, bytes, executable) {
      await fs.mkdir(posix.dirname(path), { recursive: true });
      // A copy, since a view would keep its whole frame alive.
      await fs.writeFile(path, new Uint8Array(bytes));
      await fs.chmod(path, executable ? 0o755 : 0o644);
    },
  };
}
