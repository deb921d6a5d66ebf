import { closest, distance } from 'fastest-levenshtein';
import { pathsOf, type Harness } from './harness.pure.ts';
import type { Problem } from './problem.pure.ts';
import type { Surface } from './surface.pure.ts';

/** The pin that covers a path, if one does. A pin is a file or a folder of the tree. */
export function pinOver(pins: readonly string[], path: string): string | undefined {
  return pins.find((pin) => `${path}/`.startsWith(`${plain(pin)}/`));
}

function plain(pin: string): string {
  return pin.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '');
}

/** Each file under a pin that was added, changed or removed. */
export function pinProblems(pins: readonly string[], before: Harness, after: Harness): Problem[] {
  return pathsOf(before, after).flatMap((path) => {
    const pin = pinOver(pins, path);
    const [was, is] = [before.get(path), after.get(path)];
    if (pin === undefined || was === is) return [];

    const remedy =
      was === undefined
        ? 'nothing may be added there. Delete this file'
        : `this file may not be ${is === undefined ? 'removed' : 'changed'}. Put it back exactly as it was`;
    return {
      path,
      line: firstChangedLine(was ?? '', is ?? ''),
      rule: 'pinned',
      message: `${pin} is pinned, so ${remedy}, and make your change in another component.`,
      fix: { title: 'Undo the change', edits: [{ path, text: was ?? null }] },
    };
  });
}

function firstChangedLine(was: string, is: string): number {
  const [old, lines] = [was.split('\n'), is.split('\n')];
  return lines.findIndex((line, index) => line !== old[index]) + 1 || lines.length;
}

/** A message for each pin that would protect nothing. The surface's own folders count even while empty. */
export function checkPins(surface: Surface, harness: Harness, pins: readonly string[]): string[] {
  const paths = [
    ...harness.keys(),
    ...surface.places.map(({ template }) => template.replace(/\/NAME.*/, '')),
  ];
  const targets = [...new Set(paths.flatMap(withFolders))];

  return pins
    .filter((pin) => !targets.includes(plain(pin)))
    .map((pin) => {
      const wanted = plain(pin).toLowerCase();
      const nearest = closest(wanted, targets);
      const meant =
        distance(wanted, nearest) <= 2
          ? nearest
          : targets.find((target) => target.toLowerCase().includes(wanted));
      const remedy = meant
        ? `Did you mean "${meant}"?`
        : `Pin one of its files or folders, such as "${surface.trigger.path}" or "${surface.skillsFolder}".`;
      return `The pin "${pin}" matches nothing in the harness. ${remedy}`;
    });
}

/** `a`, `a/b` and `a/b/c` for `a/b/c`. */
function withFolders(path: string): string[] {
  return path.split('/').map((_, index, segments) => segments.slice(0, index + 1).join('/'));
}
