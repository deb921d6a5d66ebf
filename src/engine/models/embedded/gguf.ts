import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { InputError } from '../../errors.ts';
import { formatBytes } from '../../figures.pure.ts';
import { unreadable } from '../../folder.ts';

const SAMPLES = 64;
const SAMPLE_BYTES = 64 * 1024;

/** Checks that a file is a GGUF which fits in memory, and hashes samples from all through it. */
export async function digestOf(path: string): Promise<string> {
  const file = await open(path).catch((error: unknown) => {
    throw unreadable(path, error);
  });
  try {
    const { size } = await file.stat();
    const hash = createHash('sha256').update(String(size));
    for (let sample = 0; sample < SAMPLES; sample++) {
      const position = Math.floor((size * sample) / SAMPLES);
      const { buffer } = await file.read(Buffer.alloc(SAMPLE_BYTES), { position }).catch((error: unknown) => {
        throw unreadable(path, error);
      });
      if (sample === 0 && buffer.toString('latin1', 0, 4) !== 'GGUF') {
        throw new InputError(
          `${path} is not a GGUF file. Download the model's .gguf file itself, and not the page or the pointer that names it.`,
        );
      }
      hash.update(buffer);
    }
    requireMemory(path, size);
    return hash.digest('hex').slice(0, 16);
  } finally {
    await file.close();
  }
}

export function requireMemory(name: string, bytes: number): void {
  if (bytes < totalmem()) return;
  throw new InputError(
    `${name} takes ${formatBytes(bytes)}, and this machine has ${formatBytes(totalmem())} of memory. Choose a smaller model or quantization.`,
  );
}
