import fc from 'fast-check';
import { buffer } from 'node:stream/consumers';
import { setImmediate as turn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { MIB } from '../../src/guest/protocol.ts';
import { Tunnels } from '../../src/guest/tunnels.ts';

function connected() {
  const deliver = (side: 0 | 1): Tunnels =>
    new Tunnels((message, body = new Uint8Array()) =>
      setImmediate(() => sides[side].receive(message, Buffer.from(body))),
    );
  const sides = [deliver(1), deliver(0)] as const;
  return { sides, near: sides[0].add(1), far: sides[1].add(1) };
}

test('what is written arrives whole and in order, even if the writer then goes', async () => {
  const size = fc.oneof(fc.nat(10), fc.nat(MIB));
  await fc.assert(
    fc.asyncProperty(fc.array(size), async (sizes) => {
      const { near, far, sides } = connected();
      const chunks = sizes.map((length, index) => Buffer.alloc(length, index));
      for (const chunk of chunks) near.write(chunk);
      near.end(() => near.destroy());
      expect((await buffer(far)).equals(Buffer.concat(chunks))).toBe(true);
      await turn();
      expect(sides.map(({ size }) => size)).toEqual([0, 0]);
    }),
    { numRuns: 30 },
  );
});

test('a writer waits for a reader that is not reading', async () => {
  const { near, far } = connected();
  near.end(Buffer.alloc(10 * MIB));
  for (let turns = 0; turns < 50; turns++) await turn();
  expect(far.readableLength).toBeLessThan(MIB);
  expect(await buffer(far)).toHaveLength(10 * MIB);
});

test('a sender that ignores its credit is caught, even one byte at a time', () => {
  const tunnels = new Tunnels(() => {});
  tunnels.add(1);
  expect(() => {
    for (let count = 0; count < 10_000; count++)
      tunnels.receive({ tunnel: 1, event: 'data' }, Buffer.alloc(1));
  }).toThrow('beyond its credit');
});
