import { hashOf } from '../../hash.ts';
import { readBlob } from '../../store/blobs.ts';
import { openDatabase } from '../../store/sqlite.ts';
import { Store } from '../../store/store.ts';
import { listTree } from '../../store/trees.ts';
import type { Files } from '../../files.ts';
import type { Entry } from './file.ts';
import type { Mask } from './mask.ts';
import { withinZips } from './zips.ts';

type Listing = Extract<Entry, { tree: string }>['files'];

/** Yields the entries that are still to be written, and returns the id that the content has in the bundle. */
type Packing = Generator<Entry, string>;

/** As `treeId`, from the files' hashes. */
export function idOfListing(files: Listing): string {
  const lines = files.map((file) => JSON.stringify(file));
  return hashOf(lines.sort().join('\n'));
}

/** Turns blobs and trees into entries, each once. Masking one changes its id. */
export class Packer {
  /** How many blobs the mask has changed. */
  masked = 0;
  /** A temporary database, since a large study has millions of ids. */
  readonly #packed = new Store('', openDatabase('', {}));

  constructor(
    private readonly store: Store,
    private readonly mask: Mask,
  ) {
    this.#packed.db.exec('CREATE TABLE packed (ours TEXT PRIMARY KEY, theirs TEXT) WITHOUT ROWID; BEGIN');
  }

  blob(hash: string, read = (): Buffer => readBlob(this.store, hash)): Packing {
    return this.#once(`blob ${hash}`, () => this.#packBlob(hash, read()));
  }

  bytes(content: Uint8Array): Packing {
    return this.blob(hashOf(content), () => Buffer.from(content));
  }

  /** `except` names a folder to leave out. */
  tree(id: string, except = ''): Packing {
    return this.#once(`tree ${id} ${except}`, () =>
      this.#packTree(
        listTree(this.store, id)
          .filter(({ path }) => !path.startsWith(`${except}/`))
          .map(({ path, blob, executable }) => [path, this.blob(blob), executable === 1]),
      ),
    );
  }

  files(files: Files): Packing {
    return this.#packTree(
      Array.from(files, ([path, { bytes, executable }]) => [path, this.bytes(bytes), executable === true]),
    );
  }

  close(): void {
    this.#packed.close();
  }

  *#once(ours: string, pack: () => Packing): Packing {
    const known = this.#packed.get<{ theirs: string }>('SELECT theirs FROM packed WHERE ours = ?', ours);
    if (known) return known.theirs;
    const theirs = yield* pack();
    this.#packed.run('INSERT INTO packed VALUES (?, ?)', ours, theirs);
    return theirs;
  }

  *#packBlob(hash: string, content: Buffer): Packing {
    const bytes = withinZips(content, (part) => this.mask.bytes(part));
    const blob = bytes === content ? hash : hashOf(bytes);
    if (blob !== hash) this.masked++;
    yield { blob, bytes };
    return blob;
  }

  *#packTree(parts: [string, Packing, boolean][]): Packing {
    const files: Listing = [];
    for (const [path, blob, executable] of parts) files.push([this.mask.text(path), yield* blob, executable]);
    const tree = idOfListing(files);
    yield { tree, files };
    return tree;
  }
}
