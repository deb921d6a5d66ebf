import { createHash } from 'node:crypto';

/** Draws what CPython's `random.Random(seed)` draws, so that task orders match the reference release. */
export interface Random {
  /** From 0 up to, but not including, 1. */
  random(): number;
  /** As `randrange(n)`, for a whole `n` from 1 to 2³² − 1. */
  below(n: number): number;
  /** A shuffled copy. */
  shuffle<T>(items: readonly T[]): T[];
}

export function seededRandom(seed: string | bigint): Random {
  const next = mersenneTwister(wordsOf(typeof seed === 'string' ? integerOf(seed) : seed));

  function below(n: number): number {
    if (n < 1 || n !== n >>> 0) throw new RangeError(`Cannot draw a whole number below ${n}.`);
    for (;;) {
      const drawn = next() >>> Math.clz32(n);
      if (drawn < n) return drawn;
    }
  }

  return {
    random: () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53,
    below,
    shuffle<T>(items: readonly T[]): T[] {
      const copy = [...items];
      for (let i = copy.length - 1; i > 0; i--) {
        const j = below(i + 1);
        [copy[i], copy[j]] = [copy[j] as T, copy[i] as T];
      }
      return copy;
    },
  };
}

function integerOf(text: string): bigint {
  return BigInt(`0x${Buffer.from(text).toString('hex')}${createHash('sha512').update(text).digest('hex')}`);
}

/** The magnitude in 32-bit words, least significant first. */
function wordsOf(integer: bigint): number[] {
  const words: number[] = [];
  let rest = integer < 0n ? -integer : integer;
  do {
    words.push(Number(BigInt.asUintN(32, rest)));
    rest >>= 32n;
  } while (rest > 0n);
  return words;
}

const SIZE = 624;
const OFFSET = 397;

/** MT19937, seeded from an array. */
function mersenneTwister(key: number[]): () => number {
  const state = new Uint32Array(SIZE);
  const at = (index: number): number => state[index % SIZE] ?? 0;
  const spread = (index: number, factor: number): number =>
    Math.imul(at(index - 1) ^ (at(index - 1) >>> 30), factor);

  state[0] = 19650218;
  for (let i = 1; i < SIZE; i++) state[i] = spread(i, 1812433253) + i;

  let cursor = 1;
  function mixIn(factor: number, addend: number): void {
    state[cursor] = (at(cursor) ^ spread(cursor, factor)) + addend;
    if (++cursor < SIZE) return;
    state[0] = at(SIZE - 1);
    cursor = 1;
  }
  for (let i = 0; i < Math.max(SIZE, key.length); i++) {
    mixIn(1664525, (key[i % key.length] ?? 0) + (i % key.length));
  }
  for (let i = 1; i < SIZE; i++) mixIn(1566083941, -cursor);
  state[0] = 0x80000000;

  let position = 0;
  return () => {
    const joined = (at(position) & 0x80000000) | (at(position + 1) & 0x7fffffff);
    let word = at(position + OFFSET) ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    state[position] = word;
    position = (position + 1) % SIZE;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  };
}
