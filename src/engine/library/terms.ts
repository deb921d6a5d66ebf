import { crc32 } from 'node:zlib';

/** Stands among the terms of a sentence that forbids or denies. No word is spelt so. */
export const NEGATED = '0not';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const UNSPACED_LETTER = new RegExp(`[${UNSPACED}]`, 'gu');
const WORD = new RegExp(String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}]){1,64}`, 'gu');

const FILLER = new Set(
  `a an the and or but of for to in on by with from at as if when then so than that this these those it its s t
  is are was were be been being do does did don has have had will would should must can may you your we our they
  them their there each every all any always never not no also just please make sure ensure remember into out up`.split(
    /\s+/,
  ),
);

const NEGATION = /^(?:\S+ ){0,2}(?:never|not|don t|avoid)\b|\b(?:is|are|must|should) (?:not|never)\b/;

export function wordsOf(text: string): string[] {
  return text.normalize('NFKC').toLowerCase().match(WORD) ?? [];
}

/** Less filler. Scripts without spaces give pairs of letters. */
function meaningful(words: readonly string[]): string[] {
  return words.flatMap((word) => {
    if (FILLER.has(word)) return [];
    const letters = word.match(UNSPACED_LETTER);
    return letters?.[1] ? letters.slice(1).map((letter, at) => `${letters[at]}${letter}`) : word;
  });
}

export function meaningfulWords(text: string): string[] {
  return [...new Set(meaningful(wordsOf(text)))];
}

export function proseTerms(words: readonly string[]): string[] {
  const terms = meaningful(words).map(stem);
  return [...new Set(NEGATION.test(words.join(' ')) ? [NEGATED, ...terms] : terms)];
}

function stem(word: string): string {
  return word
    .replace(/(?<=[a-z]{3})(?:ing|ed|ly|es|e|(?<!s)s)$/, '')
    .replace(/(?<=[a-z]{2})([a-z])\1$/, '$1');
}

const BOUND_NAME =
  /\b(?:(?:def|function)\s+(\w+\s*\([^()]{0,200})|for\s+([\w, ]{1,80}?)\s+in\b|(?:as|class|const|let|var)\s+(\w+)|(\w+)\s*=(?!=))/g;
const SHINGLE = 4;

/** Runs of a program's tokens, with the names that it binds blanked, so that renaming them changes nothing. */
export function codeTerms(code: string): string[] {
  const bound = new Set(
    [...code.matchAll(BOUND_NAME)].flatMap((match) => match.slice(1).join(' ').match(/\w+/g) ?? []),
  );
  const tokens = (code.replaceAll("'", '"').match(/\w+|\S/gu) ?? []).map((token) =>
    bound.has(token) ? '_' : token,
  );
  const shingles = Array.from({ length: Math.max(1, tokens.length - SHINGLE + 1) }, (_, at) =>
    crc32(tokens.slice(at, at + SHINGLE).join(' ')).toString(36),
  );
  return [...new Set(shingles)].sort();
}

/** Text as SQLite's word tokenizer should meet it: that would take a whole Chinese sentence for one word. */
export function searchable(text: string): string {
  return text.replace(UNSPACED_LETTER, ' $& ');
}

/** A full-text phrase that is only ever text. */
export function phrase(text: string): string {
  return `"${searchable(text).replace(/["\0]/g, ' ')}"`;
}
