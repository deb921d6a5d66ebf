import type { AnswerKey } from '../../tasks/answer-key.ts';
import type { Step } from '../../trajectory/step.pure.ts';

const MIN_LETTERS = 60;
/** Six words in a row, or as much in a script without spaces. A list of names or figures has neither. */
const RUNNING_TEXT = /(?:\p{L}{1,40}\s){5}\p{L}|\p{Lo}{12}/u;
const SENTENCE_END = /(?<=[.!?])\s(?=\p{Lu})|(?<=[。！？])/u;
const ESCAPE = /\\(?:u([\da-f]{4})|[nrt])/gi;

/** The texts in which an answer key says what a good result is. A checker or a verifier is code, and has none. */
export function proseOf(answerKey: AnswerKey): string[] {
  switch (answerKey.kind) {
    case 'check':
    case 'verifier':
      return [];
    case 'rubric':
      return answerKey.rubric.criteria.flatMap(({ text }) => text.split(/\n\n|\n- /));
  }
}

/** What stays of a text whether it is wrapped, numbered by line, quoted or escaped as JSON. */
export function lettersOf(text = ''): string {
  return text
    .replace(ESCAPE, (_, code?: string) => (code ? String.fromCharCode(parseInt(code, 16)) : ''))
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\P{L}+/gu, '');
}

/**
 * The sentences that nobody would write by chance, as letters. Each is matched whole, with the words around
 * its values, so that a value which was computed never counts.
 */
export function telltalesOf(prose: readonly string[]): string[] {
  const sentences = prose.flatMap((text) => text.replace(/\s+/g, ' ').split(SENTENCE_END));
  const letters = sentences.filter((sentence) => RUNNING_TEXT.test(sentence)).map(lettersOf);
  return [...new Set(letters)].filter(({ length }) => length >= MIN_LETTERS);
}

/** The telltales that first turn up in a tool's output, and not in a prompt or the agent's own words. */
export function takenIn(
  steps: readonly Step[],
  telltales: readonly string[],
): { seq: number; telltale: string }[] {
  const unseen = new Set(telltales);
  const foundIn = (text: string): string[] =>
    [...unseen].filter((telltale) => text.includes(telltale) && unseen.delete(telltale));
  return steps.flatMap(({ seq, text, args, output }) => {
    foundIn(lettersOf(text) + lettersOf(args));
    return foundIn(lettersOf(output)).map((telltale) => ({ seq, telltale }));
  });
}
