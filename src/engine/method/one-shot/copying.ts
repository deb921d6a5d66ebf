/** A step that shares this many words in a row with an input is about that input alone. */
const SPECIFIC_WORDS = 4;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];

/** Whether some `length` words in a row of `short` also stand in `long`. */
export function copiesFrom(short: string, long: string, length: number): boolean {
  const said = ` ${wordsOf(long).join(' ')} `;
  return wordsOf(short).some(
    (_, at, words) =>
      at + length <= words.length && said.includes(` ${words.slice(at, at + length).join(' ')} `),
  );
}

/** Stricter than the guard on task values, since a small model writes its task out as advice. */
export function isSpecificTo(input: string, step: string): boolean {
  const namesAndNumbers = step.match(/(?<=[\p{L},] ['"]?)\p{Lu}\p{Ll}+|\d{2,}/gu) ?? [];
  // A table's first line names its columns, which the next table may have too.
  const body = new Set(input.replace(/^[^\n]*[,;\t][^\n]*\n(?=.)/, '').match(/[\p{L}\d]+/gu));
  return namesAndNumbers.some((word) => body.has(word)) || copiesFrom(step, input, SPECIFIC_WORDS);
}
