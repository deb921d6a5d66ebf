import { writeFileSync } from 'node:fs';
import { InputError, messageOf } from '../../engine/errors.ts';
import { patchOf } from '../../engine/study/refine/review.ts';
import { withStore } from '../store.ts';
import { type GlobalOptions, plain, print, printJson } from '../terminal/output.ts';

export function run(
  options: GlobalOptions & { rollout?: string; output?: string },
  id: string,
): Promise<void> {
  return withStore(options, (store) => {
    const { rollout, output } = options;
    const patch = patchOf(store, id, rollout);
    if (output !== undefined) {
      save(output, patch);
      print(options, { path: output }, () => [`Wrote ${plain(output)}.`]);
    } else if (options.json) printJson({ patch });
    // A terminal must not act on what a model wrote, and `git apply` needs every byte.
    else process.stdout.write(process.stdout.isTTY ? visible(patch) : patch);
  });
}

/** Control characters are shown and not dropped, since they are part of what would be applied. */
function visible(text: string): string {
  return text
    .replace(/\r(?=\n)/g, '')
    .replace(/[^\P{Cc}\n\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function save(path: string, patch: string): void {
  try {
    writeFileSync(path, patch, { flag: 'wx' });
  } catch (error) {
    throw new InputError(
      `Cannot write ${path} (${messageOf(error)}). Name a new file, in a folder that exists.`,
    );
  }
}
