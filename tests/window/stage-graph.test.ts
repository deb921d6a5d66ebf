import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ABLATIONS, METHOD_NAMES, MODES } from '../../src/engine/method/arm.ts';
import { graphOf } from '../../src/engine/method/methods.ts';
import { layOut } from '../../src/renderer/studies/graph/layout.ts';
import { columnsOf } from '../../src/renderer/studies/graph/nodes.ts';

const graphs = fc
  .record({
    method: fc.constantFrom(...METHOD_NAMES),
    k: fc.integer({ min: 1, max: 8 }),
    mode: fc.constantFrom(...MODES),
    ablate: fc.subarray([...ABLATIONS]),
    training: fc.constantFrom(null, 0, 1),
  })
  .map(({ training, ...arm }) =>
    graphOf({ ...arm, name: 'a', library: null, reads: 'domain', trainingTasks: 2 }, training),
  );

test('in every arm, each node waits for the whole column before it, as the wires say', () => {
  fc.assert(
    fc.property(graphs, (jobs) => {
      const columns = columnsOf(jobs);
      expect(columns.flat().flatMap(({ stage, rollout }) => [stage, rollout].filter(Boolean))).toHaveLength(
        jobs.length,
      );
      for (const [index, column] of columns.entries()) {
        const before = columns[index - 1]?.map(({ label }) => label) ?? [];
        for (const { first } of column)
          expect(first.after.map(({ label }) => label)).toEqual(expect.arrayContaining(before));
      }
    }),
  );
});

test('boxes never overlap, and fit any width', () => {
  fc.assert(
    fc.property(graphs, fc.integer({ min: 360, max: 2400 }), (jobs, available) => {
      const { columns, box, width, height } = layOut(
        columnsOf(jobs).map(({ length }) => length),
        available,
      );
      const boxes = columns.flatMap((column) => column.boxes);
      expect(width).toBeLessThanOrEqual(available);
      for (const a of boxes) {
        expect(a.x + box.width <= width && a.y + box.height <= height).toBe(true);
        expect(
          boxes.filter((b) => Math.abs(a.x - b.x) < box.width && Math.abs(a.y - b.y) < box.height),
        ).toEqual([a]);
      }
    }),
  );
});
