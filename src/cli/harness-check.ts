import { readFolder } from '../engine/folder.ts';
import { checkHarness } from '../engine/harness/check.ts';
import { guessSurface } from '../engine/harness/folder.ts';
import { formatProblem } from '../engine/harness/problem.pure.ts';
import { inventory, type SurfaceName, SURFACES } from '../engine/harness/surface.pure.ts';
import { counted } from '../engine/text.pure.ts';
import { EXIT, type GlobalOptions, plain, print } from './terminal/output.ts';

export async function run(options: GlobalOptions & { surface?: SurfaceName }, dir: string): Promise<void> {
  const surface = options.surface ? SURFACES[options.surface] : guessSurface(await readFolder(dir));
  const { harness, problems } = await checkHarness(surface, dir);
  const valid = problems.length === 0;

  print(
    options,
    { valid, surface: surface.name, problems: problems.map(({ fix, ...problem }) => problem) },
    () => [
      plain(problems.map(formatProblem).join('\n')),
      valid
        ? `A valid ${surface.title} harness: ${inventory(surface, harness)}.`
        : `${counted(problems.length, 'problem')} on the ${surface.title} surface.`,
    ],
  );
  if (!valid) process.exitCode = EXIT.badInput;
}
