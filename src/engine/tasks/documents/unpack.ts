import { constants, inflateSync } from 'node:zlib';
import { DOCUMENT_LIMITS, MEBIBYTE } from './limits.ts';

export type Parts = Map<string, Uint8Array>;

/** Deflate grows by at most about a thousand times, so one slice cannot overshoot a limit by much. */
const SLICE_BYTES = 8192;

const tooLarge = (mebibytes: number): Error => new Error(`It unpacks to more than ${mebibytes} MiB.`);
const tooManyParts = (): Error => new Error(`It has more than ${DOCUMENT_LIMITS.parts} parts.`);

/** The parts of an Office file. Sizes are counted as they inflate, since a zip's own figures can lie. */
export async function unpack(bytes: Uint8Array): Promise<Parts> {
  const { Unzip, UnzipInflate } = await import('fflate');
  const { unpackedMebibytes, xmlMebibytes } = DOCUMENT_LIMITS;
  const parts: Parts = new Map();
  const seen = { parts: 0, bytes: 0, xmlBytes: 0 };
  let damage: Error | undefined;

  const unzip = new Unzip((file) => {
    seen.parts++;
    const isMedia = /\/(media|embeddings|fonts)\//.test(file.name);
    const chunks: Uint8Array[] = [];
    file.ondata = (error, chunk, final) => {
      if (error) {
        damage = new Error(`It is damaged: ${error.message}.`);
        return;
      }
      seen.bytes += chunk.length;
      if (!isMedia) {
        seen.xmlBytes += chunk.length;
        chunks.push(chunk);
      }
      // Media hold no text. They stay as empty parts, so that references to them still resolve.
      if (final) parts.set(file.name, Buffer.concat(chunks));
    };
    file.start();
  });
  unzip.register(UnzipInflate);

  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    unzip.push(bytes.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= bytes.length);
    if (damage) throw damage;
    if (seen.xmlBytes > xmlMebibytes * MEBIBYTE) throw tooLarge(xmlMebibytes);
    if (seen.bytes > unpackedMebibytes * MEBIBYTE) throw tooLarge(unpackedMebibytes);
    if (seen.parts > DOCUMENT_LIMITS.parts) throw tooManyParts();
  }
  if (parts.size === 0) throw new Error('It is not an Office file, or it is encrypted.');
  return parts;
}

/** An uncompressed zip, so that a parser sees only what `unpack` measured. */
export async function repack(parts: Parts): Promise<Buffer<ArrayBuffer>> {
  const { zipSync } = await import('fflate');
  return Buffer.from(zipSync(Object.fromEntries(parts), { level: 0 }));
}

/** PDF.js inflates streams without bound, so they are measured first. Images are never decoded for text. */
export function refusePdfBomb(bytes: Uint8Array): void {
  const pdf = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let room = DOCUMENT_LIMITS.unpackedMebibytes * MEBIBYTE;
  const streams = /\/Subtype\s{0,8}\/Image|endobj|(?<!end)stream\r?\n/g;
  let inImage = false;
  let parts = 0;
  for (const { 0: token, index } of pdf.toString('latin1').matchAll(streams)) {
    if (!token.startsWith('stream')) inImage = token !== 'endobj';
    else if (++parts > DOCUMENT_LIMITS.parts) throw tooManyParts();
    else if (!inImage) room = roomAfter(pdf.subarray(index + token.length), room);
  }
}

/** A stream may be deflated several times over. */
function roomAfter(stream: Uint8Array, room: number): number {
  let inflated: Buffer;
  try {
    inflated = inflateSync(stream, { maxOutputLength: room, finishFlush: constants.Z_SYNC_FLUSH });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge(DOCUMENT_LIMITS.unpackedMebibytes);
    return room;
  }
  return inflated.length === 0 ? room : roomAfter(inflated, room - inflated.length);
}
