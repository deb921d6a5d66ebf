import { groupBy } from '../collections.pure.ts';
import type { Harness } from '../harness/harness.pure.ts';
import { componentOf, type Surface } from '../harness/surface.pure.ts';
import { validate } from '../harness/validate.pure.ts';
import { WORDING, type Wording, wordingOf } from './lesson.ts';
import { isQuote, matcher, type Print } from './likeness.ts';
import { addedPassages, fieldPath, isField, type Passage, withFields } from './passages.ts';

export interface Content extends Wording {
  files: Harness;
}

/**
 * A lesson less its copies of `parts`. Copied sentences are cut. A copied script goes whole, as does a skill or
 * subagent that is mostly copied or would not load without the cut, and so does every sentence that names it.
 */
export function stripCopies(
  surface: Surface,
  base: Harness,
  content: Content,
  parts: readonly Print[],
): Content {
  const texts = withFields(content.files, content);
  const passages = addedPassages(base, texts);
  const originalsOf = matcher(parts);
  const copied = new Set(
    passages.filter((passage) =>
      originalsOf(passage).some((part) => !isField(passage.path) || isQuote(part, passage)),
    ),
  );

  const known = new Set(faultsOf(surface, texts).map(String));
  const faults = faultsOf(surface, cut(texts, [...copied])).filter((fault) => !known.has(String(fault)));
  const broken = new Set(faults.map(([path]) => path));
  const dropped = [...groupBy(passages, ({ path }) => path)].flatMap(([path, own]) => {
    const copies = own.filter((passage) => copied.has(passage));
    if (copies.length === 0 || isField(path) || surface.alwaysOn.includes(path)) return [];
    if (!path.endsWith('.md'))
      return copies.some(({ kind }) => kind === 'code') || broken.has(path) ? path : [];
    const mostly = !base.has(path) && copies.length * 2 >= own.filter(({ part }) => part).length;
    return mostly || broken.has(path) ? (componentOf(surface, path)?.root ?? path) : [];
  });

  const names = dropped.filter((root) => ![...base.keys()].some(within(root))).map(nameOf);
  const mentions = passages.filter(
    ({ kind, path, start, end }) =>
      kind === 'prose' && names.some((name) => name.test(texts.get(path)?.slice(start, end) ?? '')),
  );
  const [lean, leaner] = [cut(texts, [...copied]), cut(texts, [...new Set([...copied, ...mentions])])];

  const isDropped = (path: string): boolean => dropped.some((root) => within(root)(path));
  const files = new Map([
    ...[...leaner].filter(([path]) => !isField(path) && !isDropped(path)),
    ...[...base].filter(([path]) => isDropped(path)),
  ]);
  const wording = WORDING.map((field) => {
    const [text = '', fuller = ''] = [leaner, lean].map((each) => each.get(fieldPath(field))?.trim());
    // A cue or advice that only names what went is still better than none.
    return [field, text === '' && (field === 'cue' || field === 'lesson') ? fuller : text] as const;
  });
  return { ...wordingOf(Object.fromEntries(wording)), files };
}

const within = (root: string) => (path: string) => path === root || path.startsWith(`${root}/`);

function nameOf(root: string): RegExp {
  const name = root.slice(root.lastIndexOf('/') + 1).replace(/\W/g, '\\$&');
  // A plain word, such as "review", names a skill only in backticks, in a path, or next to "skill".
  return new RegExp(
    /^[a-z]+$/.test(name) ? `[\`/]${name}\\b|\\b${name} (?:skill|subagent)` : `(?<![\\w-])${name}(?![\\w-])`,
  );
}

function faultsOf(surface: Surface, texts: Harness): (readonly [path: string, rule: string])[] {
  const problems = validate(surface, new Map([...texts].filter(([path]) => !isField(path))));
  const halved = [...texts].filter(
    ([path, text]) => path.endsWith('.py') && text.split('"""').length % 2 === 0,
  );
  return [
    ...problems.filter(({ rule }) => rule !== 'trigger').map(({ path, rule }) => [path, rule] as const),
    ...halved.map(([path]) => [path, 'docstring'] as const),
  ];
}

/** Marks a cut until the line that it leaves empty has been removed. Harnesses hold no such character. */
const GAP = '\0';

function cut(texts: Harness, passages: readonly Passage[]): Harness {
  const result = new Map(texts);
  for (const [path, own] of groupBy(passages, (passage) => passage.path)) {
    const text = texts.get(path) ?? '';
    let [kept, from] = ['', 0];
    for (const { start, end } of own
      .filter(({ kind }) => kind === 'prose')
      .sort((a, b) => a.start - b.start)) {
      // A comment's mark and a list's bullet stay for the sentences that follow on the line.
      const mark = /^(?:[-*+#]|\/\/|\d+[.)]) /.exec(text.slice(start, end))?.[0] ?? '';
      kept += text.slice(from, start) + mark + GAP;
      from = end;
    }
    const lines = (kept + text.slice(from)).split('\n');
    const left = lines.filter((line) => !line.includes(GAP) || /\p{L}|"""/u.test(line));
    const joined = left
      .map((line) => (line.includes(GAP) ? line.replace(/\0 ?/g, '').trimEnd() : line))
      .join('\n');
    result.set(path, path.endsWith('.md') ? joined.replace(/^\n+|(?<=\n\n)\n+/g, '') : joined);
  }
  return result;
}
