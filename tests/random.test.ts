import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../src/engine/random.ts';

test('orders a stream as the reference release does', () => {
  expect(seededRandom('42:tax').shuffle([...'abcde'])).toEqual([...'dbeca']);
});

test('shuffles candidates as the reference release does', () => {
  const seed = BigInt(`0x${createHash('sha1').update('ledger-1|3|agg').digest('hex').slice(0, 12)}`);
  expect(seededRandom(seed).shuffle(['agg1', 'agg2', 'agg3'])).toEqual(['agg3', 'agg1', 'agg2']);
});

// From CPython: r = Random(seed); r.random(); 2,000 times r.randrange(7); r.randrange(2**32 - 1).
test.each([
  [0n, 0.8444218515250481, 3397399463],
  [-5n, 0.6229016948897019, 572879823],
  [2n ** 70n + 3n, 0.16339507200642456, 1307985158],
  ['', 0.9602256525641875, 4034138496],
  ['7:impôts 税', 0.9977230925801506, 816635052],
  ['x'.repeat(3000), 0.47422297912728983, 3355421354],
])('draws what CPython draws (%#)', (seed, first, last) => {
  const random = seededRandom(seed);
  expect(random.random()).toBe(first);
  for (let i = 0; i < 2000; i++) random.below(7);
  expect(random.below(2 ** 32 - 1)).toBe(last);
});

test('a shuffle is a permutation, and leaves its input alone', () => {
  fc.assert(
    fc.property(fc.string(), fc.array(fc.integer()), (seed, items) => {
      expect(seededRandom(seed).shuffle(Object.freeze(items)).sort()).toEqual(items.toSorted());
    }),
  );
});

test.each([0, -1, 1.5, 2 ** 32, NaN])('refuses to draw below %d', (n) => {
  expect(() => seededRandom('').below(n)).toThrow(RangeError);
});
