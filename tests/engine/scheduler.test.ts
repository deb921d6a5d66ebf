import fc from 'fast-check';
import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { nameOf, remainingPaths } from '../../src/engine/jobs/graph.pure.ts';
import { Scheduler } from '../../src/engine/jobs/scheduler.ts';
import { graphOf } from '../../src/engine/method/methods.ts';

const slots = fc.integer({ min: 1, max: 4 });
const job = fc.record({ provider: fc.constantFrom('a', 'b'), priority: fc.nat(5), ticks: fc.nat(4) });

test('every job runs, within every limit, and none starts ahead of a more urgent one of its provider', async () => {
  await fc.assert(
    fc.asyncProperty(slots, slots, slots, fc.array(job, { maxLength: 30 }), async (all, a, b, jobs) => {
      const scheduler = new Scheduler(all, Object.entries({ a, b }));
      const busy = { a: 0, b: 0 };
      const started: typeof jobs = [];
      await Promise.all(
        jobs.map((each) =>
          scheduler.run(each.provider, each.priority, async () => {
            started.push(each);
            busy[each.provider]++;
            expect(busy.a <= a && busy.b <= b && busy.a + busy.b <= all).toBe(true);
            for (let i = 0; i < each.ticks; i++) await tick();
            busy[each.provider]--;
          }),
        ),
      );
      for (const name of ['a', 'b']) {
        const of = (list: typeof jobs) => list.filter(({ provider }) => provider === name);
        expect(of(started)).toEqual(of(jobs).toSorted((x, y) => y.priority - x.priority));
      }
    }),
  );
});

test('a job that a finished one unblocks competes for its slot', async () => {
  const scheduler = new Scheduler(1, [['p', 1]]);
  const order: string[] = [];
  const run = (name: string, priority: number) =>
    scheduler.run('p', priority, async () => void order.push(name));
  await Promise.all([run('first', 9).then(() => run('successor', 8)), run('filler', 1)]);
  expect(order).toEqual(['first', 'successor', 'filler']);
});

test('closing refuses what waits, and waits for what runs', async () => {
  const scheduler = new Scheduler(1, [['p', 1]]);
  let finished = false;
  const running = scheduler.run('p', 2, () =>
    tick()
      .then(() => tick())
      .then(() => (finished = true)),
  );
  const waiting = expect(scheduler.run('p', 1, async () => 'ran')).rejects.toThrow('closed');
  await tick();
  await scheduler.close(new Error('closed'));
  expect(finished).toBe(true);
  await Promise.all([running, waiting]);
});

test('for any k, the graph of harness2 has 4k rollouts and 3k stages, each after what it needs', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 30 }), fc.constantFrom('parallel', 'sequential'), (k, mode) => {
      const graph = graphOf({
        name: 'a',
        method: 'harness2',
        k,
        mode,
        ablate: [],
        library: null,
        reads: 'domain',
        trainingTasks: 0,
      });
      const names = graph.map(nameOf);
      expect(new Set(names).size).toBe(names.length);
      expect(names.filter((name) => name.startsWith('rollout'))).toHaveLength(4 * k);
      expect(names.filter((name) => /^(propose|compose)/.test(name))).toHaveLength(3 * k);
      expect(
        graph.every(({ after }, i) => after.every((before) => names.slice(0, i).includes(nameOf(before)))),
      ).toBe(true);
      const rounds = mode === 'parallel' ? 1 : k;
      expect(remainingPaths(graph, () => 1).get('rollout:base1')).toBe(1 + 4 * rounds + (k > 1 ? 2 : 1));
    }),
  );
});
