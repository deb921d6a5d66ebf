import { randomUUID } from 'node:crypto';
import { MIB } from '../../guest/protocol.ts';
import { OutageError } from '../errors.ts';
import type { Sandbox } from './sandbox.ts';

/** The processor that an image is for, as Node names it. */
export type Arch = 'x64' | 'arm64';

/** Files too large to send to each sandbox, such as an executor's binary. Sandboxes can only read them. */
export interface Program {
  /** Names these exact contents, in letters, digits, dots and dashes: `codex-0.177.4-linux-x64`. */
  id: string;
  /** A tar archive, gzipped or not. Asked for only where the program is not yet in place. */
  archive(): Promise<AsyncIterable<Uint8Array>>;
}

export const PROGRAM_VOLUME = '/.program';
/** Where a sandbox finds the archive's contents. */
export const PROGRAM_PATH = `${PROGRAM_VOLUME}/files`;

const UNPACK_MS = 600_000;
const PIECE_BYTES = 4 * MIB;

/** `keeper` can write the volume. The files appear by one rename, so two processes may do this at once. */
export async function installProgram(keeper: Sandbox, program: Program): Promise<void> {
  if ((await keeper.exec(`test -d ${PROGRAM_PATH}`, { timeoutMs: UNPACK_MS })).exitCode === 0) return;

  const scratch = `${PROGRAM_VOLUME}/${randomUUID()}`;
  let count = 0;
  for await (const bytes of pieces(await program.archive())) {
    await keeper.write(new Map([[`${scratch}/piece-${String(count++).padStart(6, '0')}`, { bytes }]]));
  }
  const { exitCode, stderr } = await keeper.exec(
    `set -e; trap 'rm -rf ${scratch}' EXIT; cd ${scratch}; mkdir files
     cat piece-* | gzip -dcf | tar -x --no-same-owner -C files
     chmod -R a+rX files
     mv -T files ${PROGRAM_PATH} || test -d ${PROGRAM_PATH}`,
    { timeoutMs: UNPACK_MS },
  );
  if (exitCode !== 0) throw new OutageError(`${program.id} could not be unpacked: ${stderr.slice(0, 500)}`);
}

async function* pieces(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let held: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    held.push(chunk);
    bytes += chunk.length;
    if (bytes < PIECE_BYTES) continue;
    yield Buffer.concat(held);
    [held, bytes] = [[], 0];
  }
  yield Buffer.concat(held);
}
