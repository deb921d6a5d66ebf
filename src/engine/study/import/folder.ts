import { type Dirent, lstatSync, readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../../errors.ts';
import { FOLDER_LIMITS, listFolder } from '../../folder.ts';
import { counted } from '../../text.pure.ts';

/** A longer text would come close to the longest string that Node can make. */
const FILE_MEBIBYTES = 400;
const MOST_ENTRIES = 500_000;

/**
 * The folder of an import, which came from elsewhere. Files are read as they are needed, and no link is
 * followed, so nothing outside can be reached. Names are relative, with `/` between segments.
 */
export class ImportFolder {
  constructor(readonly root: string) {}

  /** Undefined if there is no such file. Errors are worded to follow its name and a colon. */
  read(name: string): Buffer | undefined {
    const stats = this.stat(name);
    if (stats?.isSymbolicLink()) {
      throw new InputError(
        'it is reached by a symbolic link, which is not followed. Replace that with a copy.',
      );
    }
    if (!stats?.isFile()) return undefined;
    if (stats.size > FILE_MEBIBYTES * 2 ** 20) {
      throw new InputError(`it is larger than ${FILE_MEBIBYTES} MiB, which is the limit. Split it.`);
    }
    try {
      return readFileSync(join(this.root, name));
    } catch (error) {
      throw new InputError(`it cannot be read (${messageOf(error)}). Check its permissions.`);
    }
  }

  /** Of the entry, or of the first link on the way to it. */
  stat(name: string): Stats | undefined {
    let [path, stats]: [string, Stats | undefined] = [this.root, lstatSync(this.root)];
    for (const segment of name.split('/')) {
      if (stats?.isSymbolicLink()) break;
      if (!stats?.isDirectory() || segment === '..' || /[\\\0]/.test(segment)) return undefined;
      path = join(path, segment);
      try {
        stats = lstatSync(path, { throwIfNoEntry: false });
      } catch {
        // A reference may hold any text, such as a name too long for a file.
        return undefined;
      }
    }
    return stats;
  }

  list(folder: string): Dirent[] {
    return this.stat(folder)?.isDirectory() ? listFolder(join(this.root, folder)) : [];
  }

  /** The files and links below `folder`, named from there. */
  walk(folder = '', enters: (name: string) => boolean = () => true): string[] {
    const names: string[] = [];
    let entries = 0;
    const visit = (prefix: string, depth: number): void => {
      for (const entry of this.list(`${folder}/${prefix}`)) {
        if (++entries > MOST_ENTRIES || depth > FOLDER_LIMITS.depth) {
          const most = `${counted(MOST_ENTRIES, 'file')} or ${FOLDER_LIMITS.depth} levels of folders`;
          throw new InputError(
            `${this.root} holds more than ${most}, which is the limit. Import a part of it.`,
          );
        }
        const name = prefix + entry.name;
        if (!entry.isDirectory()) names.push(name);
        else if (entry.name !== 'node_modules' && enters(name)) visit(`${name}/`, depth + 1);
      }
    };
    visit('', 0);
    return names;
  }
}
