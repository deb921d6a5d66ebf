// A bundle is a gzip of JSON lines: a header, then entries. A blob's bytes follow its line.
import { createReadStream } from 'node:fs';
import { pipeline, Readable, type Writable } from 'node:stream';
import { pipeline as pipe } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { InputError } from '../../errors.ts';
import { VERSION } from '../../paths.ts';
import { MIGRATIONS } from '../../store/migrations/index.ts';

/** Of the layout of the file. The rows in it have a version of their own: the number of migrations. */
const FORMAT = 1;
const MIB = 2 ** 20;
const MOST_MIB = { line: 64, blob: 1024, bundle: 32 * 1024 };
const CHUNK_BYTES = 256 * 1024;

const headerSchema = z.object({
  tackroom: z.literal('bundle'),
  format: z.int().min(1),
  schema: z.int().min(1),
  by: z.string().max(100),
});

const entrySchema = z.union([
  z.object({ blob: z.string(), size: z.int().min(0) }),
  z.object({ tree: z.string(), files: z.array(z.tuple([z.string(), z.string(), z.boolean()])) }),
  z.object({
    table: z.string(),
    columns: z.array(z.string()).min(1),
    rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))),
  }),
]);

export type Cell = string | number | null;

export type Entry =
  | { blob: string; bytes: Buffer }
  | { tree: string; files: [path: string, blob: string, executable: boolean][] }
  | { table: string; columns: string[]; rows: Cell[][] };

const lineOf = (value: unknown): Buffer => Buffer.from(`${JSON.stringify(value)}\n`);

export function writeEntries(entries: AsyncIterable<Entry>, to: Writable): Promise<void> {
  return pipe(Readable.from(chunksOf(entries), { objectMode: false }), createGzip({ level: 4 }), to);
}

/** Small entries go together, since each chunk costs a trip to the thread that compresses it. */
async function* chunksOf(entries: AsyncIterable<Entry>): AsyncGenerator<Buffer> {
  const parts = [lineOf({ tackroom: 'bundle', format: FORMAT, schema: MIGRATIONS.length, by: VERSION })];
  let size = 0;
  for await (const entry of entries) {
    for (const part of 'blob' in entry
      ? [lineOf({ blob: entry.blob, size: entry.bytes.length }), entry.bytes]
      : [lineOf(entry)]) {
      parts.push(part);
      size += part.length;
    }
    if (size < CHUNK_BYTES) continue;
    yield Buffer.concat(parts.splice(0));
    size = 0;
  }
  yield Buffer.concat(parts);
}

/** Reads a bundle from front to back. Its checksum has been checked only once the last entry is out. */
export class BundleReader {
  readonly #unpacked = createGunzip({ chunkSize: CHUNK_BYTES });
  readonly #chunks: AsyncIterator<Buffer, undefined>;
  #rest: Buffer = Buffer.alloc(0);
  #total = 0;

  constructor(path: string) {
    // A failure of either stream comes out of the iterator.
    this.#chunks = pipeline(createReadStream(path), this.#unpacked, () => {})[Symbol.asyncIterator]();
  }

  /** Reads the header, and gives the number of migrations that its rows have been through. */
  async schema(): Promise<number> {
    const first = await this.#line().catch((error: unknown) => {
      if (!(error instanceof SyntaxError)) throw error;
    });
    const header = headerSchema.safeParse(first).data;
    if (!header) {
      throw new InputError('That is a gzip file, but not a bundle. Unpack it, and import what it holds.');
    }
    if (header.format <= FORMAT && header.schema <= MIGRATIONS.length) return header.schema;
    throw new InputError(
      `That bundle was written by a newer Tackroom (${header.by}; this is ${VERSION}). Upgrade Tackroom to read it.`,
    );
  }

  async *entries(): AsyncGenerator<Entry> {
    while (await this.#hasMore()) {
      const entry = entrySchema.safeParse(await this.#line()).data;
      if (!entry) throw new Error('it holds an entry of no known kind');
      yield 'blob' in entry ? { blob: entry.blob, bytes: await this.#bytes(entry.size) } : entry;
    }
  }

  close(): void {
    this.#unpacked.destroy();
  }

  async #hasMore(): Promise<boolean> {
    if (this.#rest.length > 0) return true;
    const { value } = await this.#chunks.next();
    if (!value) return false;
    this.#rest = value;
    requireWithin('bundle', (this.#total += value.length));
    return true;
  }

  #take(count: number): Buffer {
    const taken = this.#rest.subarray(0, count);
    this.#rest = this.#rest.subarray(count);
    return taken;
  }

  async #line(): Promise<unknown> {
    const parts: Buffer[] = [];
    for (let size = 0; await this.#hasMore();) {
      const end = this.#rest.indexOf('\n') + 1;
      const part = this.#take(end || this.#rest.length);
      requireWithin('line', (size += part.length));
      parts.push(part);
      if (end) return JSON.parse(Buffer.concat(parts).toString());
    }
    throw new Error('it ends early');
  }

  async #bytes(size: number): Promise<Buffer> {
    requireWithin('blob', size);
    const bytes = Buffer.allocUnsafe(size);
    for (let filled = 0; filled < size; filled += this.#take(size - filled).copy(bytes, filled)) {
      if (!(await this.#hasMore())) throw new Error('it ends early');
    }
    return bytes;
  }
}

function requireWithin(what: keyof typeof MOST_MIB, bytes: number): void {
  if (bytes <= MOST_MIB[what] * MIB) return;
  throw new InputError(
    `A ${what} may unpack to ${MOST_MIB[what].toLocaleString('en-US')} MiB, and this one is larger. Ask for a smaller bundle.`,
  );
}
