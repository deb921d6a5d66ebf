import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';
import { hashOf } from '../hash.ts';
import type { Store } from './store.ts';

const WORTH_COMPRESSING = 200;
const LONG = 1_000_000;
const HEAD = 16_384;

/** Call it in the transaction that refers to the hash, or another process may collect the blob as garbage. */
export function putBlob(store: Store, content: string | Uint8Array): string {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const hash = hashOf(bytes);
  if (store.get('SELECT 1 FROM blobs WHERE hash = ?', hash)) return hash;

  const packed = bytes.length < WORTH_COMPRESSING ? bytes : deflateRawSync(bytes, { level: 3 });
  const data = packed.length < bytes.length ? packed : bytes;
  store.run('INSERT OR IGNORE INTO blobs (hash, size, data) VALUES (?, ?, ?)', hash, bytes.length, data);
  return hash;
}

export function readBlob(store: Store, hash: string): Buffer {
  const { size, data } = store.one<{ size: number; data: Buffer }>(
    'SELECT size, data FROM blobs WHERE hash = ?',
    hash,
  );
  return data.length < size ? inflateRawSync(data) : data;
}

/** The start of a long blob, without inflating the rest. Null for one that is cheap to read whole. */
export function readHead(store: Store, hash: string): Buffer | null {
  const row = store.get<{ packed: number; head: Buffer }>(
    'SELECT length(data) < size AS packed, substr(data, 1, ?) AS head FROM blobs WHERE hash = ? AND size > ?',
    ...[HEAD, hash, LONG],
  );
  if (!row) return null;
  return row.packed ? inflateRawSync(row.head, { finishFlush: constants.Z_SYNC_FLUSH }) : row.head;
}

/** Empty text is stored as null. */
export function putText(store: Store, text: string | undefined): string | null {
  return text ? putBlob(store, text) : null;
}

export function readText(store: Store, hash: string | null): string {
  return hash === null ? '' : readBlob(store, hash).toString();
}
