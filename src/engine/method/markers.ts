import type { Files } from '../files.ts';
import type { PinnedTask } from './task-run.ts';

/** The first file whose name or contents hold one of the marks that the task's verifier leaves in its output. */
export function markerIn({ workspace: { markers = [] } }: PinnedTask, files: Files): string | undefined {
  return [...files].find(([path, { bytes }]) => {
    const contents = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    return markers.some((marker) => path.includes(marker) || contents.includes(marker));
  })?.[0];
}
