import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRollout, removeImport } from '../../src/engine/study/rollouts.ts';
import { rangeOf, readRange, readStep } from '../../src/engine/trajectory/detail.ts';
import { addNote, editNote, listNotes, removeNote } from '../../src/engine/trajectory/notes.ts';
import { unpackOutline } from '../../src/engine/trajectory/outline.pure.ts';
import { outlineOf } from '../../src/engine/trajectory/outline.ts';
import { ranStudy } from '../support/study.ts';
import { recorderIn, tempStore } from './support.ts';

test('an outline is followed from the last step that cannot change', () => {
  const store = tempStore();
  const recorder = recorderIn(store);
  recorder.add({ kind: 'user', text: 'Go.' });
  const seq = recorder.start({ kind: 'call', tool: 'task', args: '{"agent":"checker"}', modelMs: 5 });
  recorder.add({ kind: 'message', parent: seq, text: 'Go.', usage: { input: 7, output: 2, cached: 0 } });

  const live = outlineOf(store, recorder.trajectory);
  const [first, call, child] = unpackOutline(live);
  expect(live.settled).toBe(1);
  expect(call).toMatchObject({ title: 'checker', unfinished: true, outputHash: null });
  expect(child).toMatchObject({ parent: 2, inputTokens: 7, textHash: first!.textHash });

  const marks = [{ kind: 'subagent' as const, path: 'agents/checker.md' }];
  recorder.end(seq, {
    output: 'No.',
    failed: true,
    ms: 10,
    marks,
    changes: [{ path: 'a', change: 'added' }],
  });
  const rest = outlineOf(store, recorder.trajectory, live.settled);
  expect(unpackOutline(rest)).toMatchObject([
    { seq: 2, unfinished: false, failed: true, ms: 15, marks, changes: 1 },
    { seq: 3 },
  ]);
  expect(outlineOf(store, recorder.trajectory, rest.settled)).toEqual({ packed: '[]', settled: 3 });
});

test('a long output is clipped, says so, and can be read to its end', () => {
  const store = tempStore();
  const recorder = recorderIn(store);
  const output = 'é😀\n'.repeat(100_000);
  recorder.add({ kind: 'call', tool: 'bash', output });
  const { trajectory } = recorder;

  let range = readStep(store, trajectory, 1).output;
  expect(range).toMatchObject({ start: 0, end: 20_000, length: output.length });
  let read = range.text;
  while (range.end < range.length) {
    range = readRange(store, { trajectory, seq: 1, field: 'output', start: range.end, length: 77_777 });
    read += range.text;
  }
  expect(read).toBe(output);
  expect(() => readStep(store, trajectory, 2)).toThrow('has no step 2');
});

test('ranges meet, and split no character', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.nat(30), (text, cut) => {
      const [head, tail] = [rangeOf(text, 0, cut), rangeOf(text, cut, Infinity)];
      expect(head.text + tail.text).toBe(text);
      expect(head.text.isWellFormed()).toBe(true);
    }),
  );
});

test('notes are added, edited and removed', () => {
  const store = tempStore();
  const recorder = recorderIn(store);
  recorder.add({ kind: 'user', text: 'Go.' });
  const { trajectory } = recorder;
  const { id } = addNote(store, { trajectory, seq: 1, text: 'First' });
  editNote(store, id, ' Second\n');
  expect(listNotes(store, trajectory)).toMatchObject([{ id, seq: 1, text: 'Second' }]);
  expect(() => editNote(store, id, ' ')).toThrow('empty');
  expect(() => addNote(store, { trajectory, seq: 9, text: 'x' })).toThrow('has no step 9');
  removeNote(store, id);
  expect(listNotes(store, trajectory)).toEqual([]);
  expect(() => editNote(store, id, 'x')).toThrow('removed');
});

test('a rollout is found by its job or by its trajectory', async () => {
  const { store, id: study, view } = await ranStudy({ spec: { arms: ['base'] } });
  const rollout = view().tasks[0]!.rollouts[0]!;
  const header = findRollout(store, rollout.id.slice(0, 6).toUpperCase());
  expect(header).toMatchObject({
    ...{ id: rollout.id, kind: 'rollout', label: 'base1', study, task: 'd/t1', arm: 'base' },
    ...{ status: 'delivered', running: false, scripted: true, harness: rollout.harness },
    totals: { steps: 4, calls: 1, failures: 0, usd: rollout.usd },
  });
  expect(header.totals.inputTokens! + header.totals.outputTokens!).toBe(rollout.tokens);
  expect(findRollout(store, header.trajectory)).toEqual(header);
  expect(() => findRollout(store, 'zz')).toThrow('No rollout, stage or import');
  expect(() => removeImport(store, rollout.id)).toThrow(`belongs to study ${study}`);
});
