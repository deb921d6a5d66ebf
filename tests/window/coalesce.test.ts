import { expect, test } from 'vitest';
import { coalesce, sleep } from '../../src/renderer/lib/coalesce.ts';

test('requests made during a run become one more run, and hold up no other key', async () => {
  const runs: string[] = [];
  const refresh = coalesce(async (key: string) => {
    runs.push(key);
    await sleep(1);
  });
  await Promise.all(['a', 'a', 'a', 'b', 'a'].map(refresh));
  expect(runs).toEqual(['a', 'b', 'a']);
});
