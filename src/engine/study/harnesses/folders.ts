import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../errors.ts';
import { type Files, textOf } from '../../files.ts';
import { listFolder, readFolder, writeFolder } from '../../folder.ts';
import { guessSurface } from '../../harness/folder.ts';
import { harnessFrom } from '../../harness/normalize.ts';
import { componentOf } from '../../harness/surface.pure.ts';
import type { Store } from '../../store/store.ts';
import { withNewlines } from '../../text.pure.ts';
import { createHarness, freeName } from './saved.ts';

/** Saves a copy of a folder's harness under the folder's name. `skipped` are the files that no harness can hold. */
export async function importHarness(store: Store, dir: string): Promise<{ id: string; skipped: string[] }> {
  const found = await readFolder(dir);
  const surface = guessSurface(found);
  const { harness, problems } = harnessFrom(surface, found);
  const whole = problems.find(({ path }) => path === '.');
  if (whole) throw new InputError(`${dir} cannot be opened. ${whole.message}`);

  const strays = problems.filter(({ rule }) => rule === 'off-surface');
  if (![...found.keys()].some((path) => componentOf(surface, path)) && !strays.some(({ fix }) => fix)) {
    throw new InputError(
      `${dir} does not hold a harness. Choose the folder that has systemprompt.md or AGENTS.md in it.`,
    );
  }
  // A misplaced file is kept, so that the editor can offer to rename it.
  const files = new Map(harness);
  for (const { path } of strays)
    files.set(path, withNewlines(textOf(found.get(path)?.bytes ?? new Uint8Array())));

  const id = store.write(() =>
    createHarness(store, {
      name: freeName(store, basename(dir)),
      surface: surface.name,
      files,
      note: `Opened from ${dir}`,
    }),
  );
  return { id, skipped: problems.filter((problem) => !strays.includes(problem)).map(({ path }) => path) };
}

/** `dir` must be new or empty, so that nothing is overwritten and no stale file joins the harness. */
export async function writeNewFolder(dir: string, files: Files): Promise<void> {
  if (existsSync(dir) && listFolder(dir).length > 0)
    throw new InputError(`${dir} is not empty. Name a new folder.`);
  await writeFolder(dir, files);
}
