import type { Files } from '../files.ts';
import { readFolder } from '../folder.ts';
import { resourcePath } from '../paths.ts';
import type { Harness } from './harness.pure.ts';
import { harnessFrom, type CheckedHarness } from './normalize.ts';
import { componentOf, SURFACES, type Surface } from './surface.pure.ts';
import { validate } from './validate.pure.ts';

/** The harness in a folder, with every problem that shows without running anything. */
export async function readHarness(surface: Surface, dir: string): Promise<CheckedHarness> {
  const { harness, problems } = harnessFrom(surface, await readFolder(dir));
  // With a file unread, the other rules would blame its absence.
  const whole = problems.every(({ rule }) => rule === 'off-surface');
  return { harness, problems: whole ? [...problems, ...validate(surface, harness)] : problems };
}

/** The surface that has a place for more of the files; OpenCode's if they tie. */
export function guessSurface(files: Files): Surface {
  const fitting = (surface: Surface): number =>
    [...files.keys()].filter((path) => componentOf(surface, path)).length;
  return fitting(SURFACES.codex) > fitting(SURFACES.opencode) ? SURFACES.codex : SURFACES.opencode;
}

/** The base harness of a study that names none. */
export async function stockHarness(surface: Surface): Promise<Harness> {
  return (await readHarness(surface, resourcePath('harnesses', surface.name))).harness;
}
