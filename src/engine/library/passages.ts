import type { Harness } from '../harness/harness.pure.ts';
import { SURFACES } from '../harness/surface.pure.ts';
import { hashOf } from '../hash.ts';
import { WORDING, type Wording } from './lesson.ts';
import { matcher, type Print } from './likeness.ts';
import { codeTerms, NEGATED, proseTerms, wordsOf } from './terms.ts';

/** The unit in which copies are traced: a sentence of prose or of a comment, or a whole script. */
export interface Passage extends Print {
  /** A file of the harness, or a field of the lesson such as `:lesson`. */
  path: string;
  start: number;
  end: number;
  /** It says enough to be retired with its lesson. A heading or a stray "Done." in a skill does not. */
  part: boolean;
}

export const fieldPath = (field: keyof Wording): string => `:${field}`;
export const isAlwaysOn = (path: string): boolean =>
  Object.values(SURFACES).some(({ alwaysOn }) => alwaysOn.includes(path));
export const isField = (path: string): boolean => path.startsWith(':');

/** A sentence runs on over a line break only if the next line starts in lower case, and is no `key: value`. */
const SENTENCE =
  /\S(?:[^\n.!?。！？]|[.!?](?=\S)|(?<=(?:^|\n) *\d{1,3}|e\.g|i\.e)\.|\n(?= *\p{Ll}(?![\w-]*:))){0,2000}[.!?。！？]?/gu;
const HASH_COMMENT = /(?<=^|\s)#(?!!).*|"""[^]*?"""/gm;
const SLASH_COMMENT = /(?<=^|\s)\/\/.*/gm;

/** A harness and a lesson's fields as one tree, since either can carry a copy. */
export function withFields(harness: Harness, wording: Wording): Harness {
  return new Map([...harness, ...WORDING.map((field) => [fieldPath(field), wording[field]] as const)]);
}

/** The passages of `files` that `base` lacks. One that rewords the base's keeps only the terms that it adds. */
export function addedPassages(base: Harness, files: Harness): Passage[] {
  const inBase = matcher([...base].flatMap(([path, text]) => passagesOf(path, text)));
  return [...files]
    .filter(([path, text]) => base.get(path) !== text)
    .flatMap(([path, text]) => passagesOf(path, text))
    .flatMap((passage) => {
      const originals = inBase(passage);
      if (originals[0]?.key === passage.key) return [];
      const old = new Set(originals.flatMap(({ terms }) => terms));
      const terms = passage.terms.filter((term) => term === NEGATED || !old.has(term));
      return { ...passage, terms };
    });
}

export function passagesOf(path: string, text: string): Passage[] {
  if (isField(path) || path.endsWith('.md')) return sentencesOf(path, text, 0);

  const comment = /\.(?:m?[jt]s|json)$/.test(path) ? SLASH_COMMENT : HASH_COMMENT;
  const code = text.replace(comment, '').trim();
  const comments = [...text.matchAll(comment)].flatMap((match) => sentencesOf(path, match[0], match.index));
  if (!code) return comments;
  const key = hashOf(code.replace(/\s+/g, ' '));
  return [
    { kind: 'code', key, terms: codeTerms(code), path, start: 0, end: text.length, part: true },
    ...comments,
  ];
}

function sentencesOf(path: string, text: string, offset: number): Passage[] {
  const isAdvice = path === fieldPath('lesson');
  // In an always-on file even a word or two is an instruction.
  const terse = isAdvice || isAlwaysOn(path);
  return [...text.matchAll(SENTENCE)].flatMap(({ 0: sentence, index }): Passage | [] => {
    const words = wordsOf(sentence.replace(/^\d+[.)] /, ''));
    const terms = proseTerms(words);
    // A name is not a procedure: a skill may be rewritten under its old one.
    if (terms.length === 0 || /^name: \S+$/.test(sentence)) return [];
    const part = (isAdvice || !isField(path)) && (terms.length >= 3 || (terse && !sentence.startsWith('#')));
    const start = offset + index;
    return {
      kind: 'prose',
      key: hashOf(words.join(' ')),
      terms,
      path,
      start,
      end: start + sentence.length,
      part,
    };
  });
}

/** What tells one lesson from another: its cue and its advice. */
export function gistOf({ cue, lesson }: Wording): Print {
  const words = wordsOf(`${cue} ${lesson}`);
  const terms = proseTerms(words).filter((term) => term !== NEGATED);
  return { kind: 'gist', key: hashOf(`gist ${words.join(' ')}`), terms };
}
