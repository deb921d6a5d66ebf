/** One thing to align: a step, a line of text or a row of a table. */
export interface Item {
  /** Only items of one family share a row. */
  family: string;
  /** Within a family, such as the tool. Only items of one kind can be alike. */
  kind: string;
  /** Equal exactly where two items of a kind are the same. */
  key: string;
  /** What came of it. Null is equal to anything. */
  outcome: string | null;
  /** Items that share most of these words are alike. */
  words: string;
}

/** An item as numbers, since aligning compares each one hundreds of times. */
export interface Token {
  family: number;
  kind: number;
  /** Implies the family and the kind. */
  key: number;
  outcome: string | null;
  /** Its words as a set of 64 bits, and how many of those are set. */
  low: number;
  high: number;
  size: number;
}

export function tokenize(lanes: readonly (readonly Item[])[]): Token[][] {
  const numbers = new Map<string, number>();
  const numberOf = (text: string): number => {
    let number = numbers.get(text);
    if (number === undefined) numbers.set(text, (number = numbers.size));
    return number;
  };
  return lanes.map((items) =>
    items.map((item) => {
      const family = numberOf(`:${item.family}`);
      const kind = numberOf(`${family}:${item.kind}`);
      const key = numberOf(`${kind}:${item.key}`);
      const [low, high] = sketchOf(item.words);
      return { family, kind, key, outcome: item.outcome, low, high, size: bitsIn(low) + bitsIn(high) };
    }),
  );
}

/** Scripts from here up are written without spaces, so each character counts as a word. */
const FIRST_IDEOGRAPH = 0x2e80;

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

function sketchOf(text: string): [low: number, high: number] {
  let [low, high, hash] = [0, 0, 0];
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0;
    const letter = code | 32;
    const isDecimalPoint = code === 46 && isDigit(text.charCodeAt(index + 1));
    const inWord = code > 127 || (letter >= 97 && letter <= 122) || isDigit(code) || isDecimalPoint;
    if (inWord) hash = Math.imul(hash ^ (hash >>> 15) ^ code, 0x9e3779b1);
    if (hash === 0 || (inWord && code < FIRST_IDEOGRAPH)) continue;
    if (hash < 0) high |= 1 << (hash >>> 26);
    else low |= 1 << (hash >>> 26);
    hash = 0;
  }
  return [low, high];
}

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The share of their words that two tokens have in common, from 0 to 1. */
export function likeness(a: Token, b: Token): number {
  return (2 * (bitsIn(a.low & b.low) + bitsIn(a.high & b.high))) / (a.size + b.size || 1);
}

export const NEVER = -1e9;

/** What it is worth to put two tokens in one row. Unlike ones earn a little, which keeps rows few. */
export function scoreOf(a: Token, b: Token): number {
  if (a.key === b.key) return a.outcome === b.outcome ? 110 : 100;
  if (a.kind !== b.kind) return a.family === b.family ? 1 : NEVER;
  const shared = likeness(a, b);
  return 2 + 70 * shared * shared * shared;
}
