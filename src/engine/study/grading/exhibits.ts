import { posix } from 'node:path';
import ignore from 'ignore';
import { groupBy } from '../../collections.pure.ts';
import type { Files } from '../../files.ts';
import { documentText, readDocument } from '../../tasks/documents.ts';
import type { Criterion, Rubric } from '../../tasks/rubric.ts';
import { fenced } from '../../text.pure.ts';
import { MOST_PICTURES, type Picture, picturesIn } from './pictures.ts';

/** What package managers and compilers leave. It is shown only to a criterion that names it. */
const NOT_WORK =
  /(^|\/)((node_modules|\.npm|__pycache__|\.git|\.?venv)\/|(package-lock\.json|(yarn|bun|deno|poetry|uv|Pipfile|Cargo|Gemfile|composer)\.lock)$)|\.([cm]?js|css|ts)\.map$/;

/** Far more than any judge can take. A small file can unpack to a vast text. */
const MOST_CHARACTERS = 100_000_000;

/** What the judge is shown for one criterion. */
export interface Exhibit {
  text: string;
  pictures: Picture[];
}

/** The deliverables as each criterion of a rubric is shown them. Null if there is too much to read. */
export async function exhibitsOf(
  rubric: Rubric,
  files: Files,
  judgeSees: boolean,
): Promise<((criterion: Criterion) => Exhibit) | null> {
  const { criteria, fileLimit = Infinity } = rubric;
  const wantsPictures = judgeSees && criteria.some(({ visual }) => visual);
  const expected = new Set(criteria.flatMap(({ deliverables }) => deliverables));
  const wanted = new Set(Array.from(expected, inOutput));
  const texts = new Map<string, string>();
  const pictures: Picture[] = [];
  let room = MOST_CHARACTERS;
  for (const [path, { bytes }] of files) {
    if (NOT_WORK.test(path) && !wanted.has(path)) continue;
    const text = documentText(await readDocument(path, bytes));
    if ((room -= text.length) < 0) return null;
    const shown = text.length > fileLimit ? `${text.slice(0, fileLimit).toWellFormed()}\n[Cut here.]` : text;
    // In a fence, no line of one file can pose as the heading of another.
    texts.set(path, `## File ${JSON.stringify(path)}\n\n${fenced(shown)}`);
    for (const picture of wantsPictures ? picturesIn(path, bytes) : []) {
      if ((room -= picture.base64.length) < 0) return null;
      pictures.push(picture);
    }
  }
  pictures.sort((a, b) => Number(a.embedded) - Number(b.embedded));
  const paths = [...texts.keys()];
  const matched = matchDeliverables(
    [...expected].filter((name) => !isPattern(name)),
    paths,
  );
  const pathsOf = (name: string): string[] => {
    if (!isPattern(name)) return [matched.get(name) ?? []].flat();
    const pattern = ignore().add(inOutput(name) || '*');
    return paths.filter((path) => pattern.ignores(path));
  };
  const named = (name: string): string =>
    pathsOf(name)
      .map((path) => texts.get(path))
      .join('\n\n') || `## File ${JSON.stringify(name)}\n\n[It was not delivered.]`;

  return ({ deliverables, visual }) => {
    const isAbout = ({ path }: Picture): boolean =>
      deliverables.length === 0 || deliverables.some((name) => pathsOf(name).includes(path));
    const distinct = groupBy(visual ? pictures.filter(isAbout) : [], ({ base64 }) => base64).values();
    return {
      text: (deliverables.length ? deliverables.map(named) : [...texts.values()]).join('\n\n'),
      pictures: Array.from(distinct, ([first]) => first).slice(0, MOST_PICTURES),
    };
  };
}

const inOutput = (name: string): string =>
  name.replaceAll('\\', '/').replace(/^(\/workspace\/|\.\/)?(output\/)?/, '');
/** Such as `*.csv` or `charts/`. */
const isPattern = (name: string): boolean => /\*|\/$/.test(name);
const depthOf = (path: string): number => path.split('/').length;
const extensionOf = (path: string): string => posix.extname(path).toLowerCase();
const stemOf = (path: string): string => posix.parse(path).name.toLowerCase();
const wordsOf = (path: string): string[] => stemOf(path).split(/[-_ ]+/);

/**
 * The delivered file for each expected name, by LAB's rules: the same name; else the only unclaimed file of
 * that type; else the one of that type whose name shares the most words with it.
 */
export function matchDeliverables(expected: string[], delivered: string[]): Map<string, string> {
  const matched = new Map<string, string>();
  const unclaimed = new Set(delivered.toSorted((a, b) => depthOf(a) - depthOf(b)));
  const claim = (choose: (name: string, paths: string[]) => string | undefined): void => {
    for (const name of expected) {
      const path = matched.has(name) ? undefined : choose(name, [...unclaimed]);
      if (path !== undefined && unclaimed.delete(path)) matched.set(name, path);
    }
  };

  claim((name) => name);
  claim(inOutput);
  claim((name, paths) => paths.find((path) => path.toLowerCase() === inOutput(name).toLowerCase()));
  claim((name, paths) => paths.find((path) => posix.basename(path) === posix.basename(name)));
  claim((name, paths) => {
    const alike = paths.filter(
      (path) => extensionOf(path) === extensionOf(name) && stemOf(path) !== 'output',
    );
    if (alike.length === 1) return alike[0];
    const shared = (path: string): number =>
      wordsOf(name).filter((word) => wordsOf(path).includes(word)).length;
    return alike.filter(shared).sort((a, b) => shared(b) - shared(a))[0];
  });
  return matched;
}
