import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { offThread, stopThreads } from '../../src/api/off-thread.ts';
import type * as ReplayWork from '../../src/api/work/replay.ts';
import { putBlob } from '../../src/engine/store/blobs.ts';
import { putTextTree } from '../../src/engine/store/trees.ts';
import { editsBetween } from '../../src/engine/study/compare/edits.ts';
import { compareDocuments } from '../../src/engine/study/compare/files.ts';
import { compare } from '../../src/engine/study/compare/lanes.ts';
import { shownRequest } from '../../src/engine/study/compare/request.ts';
import { columnPartners } from '../../src/engine/study/compare/sheets.pure.ts';
import { clipDocument } from '../../src/engine/tasks/documents/clip.ts';
import { unpackOutline } from '../../src/engine/trajectory/outline.pure.ts';
import { foldRows } from '../../src/renderer/replay/folds.ts';
import { recorderIn, tempStore } from '../trajectory/support.ts';

describe('lanes', () => {
  test('sends only the steps that the asker lacks, and none if nothing changed', () => {
    const store = tempStore();
    const recorder = recorderIn(store);
    const { trajectory } = recorder;
    recorder.add({ kind: 'user', text: 'Go.' });
    const seq = recorder.start({ kind: 'call', tool: 'bash', args: '{"command":"ls"}' });

    const first = compare(store, [trajectory, trajectory, 'ffff']);
    expect(first.lanes).toHaveLength(1);
    expect(first.missing.map(({ id }) => id)).toEqual(['ffff']);
    const known = { version: first.version, settled: { [trajectory]: first.steps!.outlines[0]!.settled } };
    expect(compare(store, [trajectory], known).steps).toBeNull();

    recorder.end(seq, { output: 'a.csv', ms: 5 });
    const [outline] = compare(store, [trajectory], known).steps!.outlines;
    expect(unpackOutline(outline!)).toMatchObject([{ seq: 2, unfinished: false }]);
  });

  test('names each component that a harness adds, changes or removes', () => {
    const store = tempStore();
    const tree = (files: object) => putTextTree(store, new Map(Object.entries(files)));
    const kept = { 'systemprompt.md': 'Same.', 'skills/old/SKILL.md': 'Same.' };
    const before = tree({ ...kept, 'guardrails.md': 'A', 'scripts/gone.py': '' });
    const after = tree({
      ...kept,
      'guardrails.md': 'B',
      'skills/old/scripts/x.py': '',
      'skills/new/SKILL.md': '',
    });
    expect(
      editsBetween(store, 'opencode', before, after).map(({ change, root }) => `${change} ${root}`),
    ).toEqual([
      'modified guardrails.md',
      'added skills/new',
      'modified skills/old',
      'removed scripts/gone.py',
    ]);
  });

  test('shows both ends of a long request, under their own numbers', () => {
    const messages = Array.from(
      { length: 500 },
      () => ({ role: 'user', content: 'x'.repeat(40_000) }) as const,
    );
    const shown = shownRequest({ model: 'm', tools: [], messages }).messages;
    expect([shown[9], shown[10], shown.at(-1)].map((message) => message!.number)).toEqual([10, 401, 500]);
    expect(shown[0]!.text).toContain('10000 of 40000 characters clipped');
  });

  test('folds only quiet rows, and keeps every row once', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(8), { size: 'large' }), fc.array(fc.nat(100)), (noise, opened) => {
        const stretches = foldRows(noise.length, (row) => noise[row]! > 0, opened);
        const rowsOf = ({ from, to }: { from: number; to: number }) => [...noise.keys()].slice(from, to);
        expect(stretches.flatMap(rowsOf)).toEqual([...noise.keys()]);
        const hidden = stretches.filter(({ folded }) => folded).flatMap(rowsOf);
        expect(hidden.filter((row) => noise[row] === 0 || opened.includes(row))).toEqual([]);
      }),
    );
  });
});

describe('files', () => {
  test.each(['a.csv', 'a.txt'])('finds no difference in %s saved with a BOM and CRLF', async (path) => {
    const store = tempStore();
    const blobs = ['name,sum\nrent,10\n', '\uFEFFname,sum\r\nrent,10'].map((text) => putBlob(store, text));
    const { alignments } = await compareDocuments(store, path, blobs);
    expect(alignments).toMatchObject([{ rows: 2, relations: [0, 0, 0, 0] }]);
  });

  test('finds no difference in a table whose columns were reordered', async () => {
    const store = tempStore();
    const blobs = ['name,sum\nrent,10\n', 'sum,name\n10,rent\n'].map((text) => putBlob(store, text));
    expect((await compareDocuments(store, 'a.csv', blobs)).alignments[0]!.relations).toEqual([0, 0, 0, 0]);
  });

  test('compares columns by heading, and else by place', () => {
    expect(columnPartners(['sum', 'name'], ['name', 'sum'])).toEqual([1, 0]);
    expect(columnPartners(['name', 'total'], ['name', 'sum'])).toEqual([0, 1]);
    expect(columnPartners(['name', 'tax', 'sum'], ['name', 'sum'])).toEqual([0, -1, 1]);
  });

  test('says what it clipped, and nothing if it clipped nothing', () => {
    const text = (lines: number) =>
      clipDocument({ kind: 'text', syntax: 'plain', text: 'a\n'.repeat(lines) });
    expect(text(20_000).clipped).toBeNull();
    expect(text(20_001).clipped).toBe('The first 39,999 of 40,002 characters.');
    const rows = Array.from({ length: 30_000 }, () => ['a', 'b']);
    expect(clipDocument({ kind: 'tables', tables: [{ name: '', rows }], source: null }).clipped).toBe(
      'The first 40,000 of 60,000 cells.',
    );
  });

  test('stops reading a file at the time limit, and reads the next one', async () => {
    const store = tempStore();
    onTestFinished(() => stopThreads(store));
    const blobs = [putBlob(store, 'a,b\n')];
    const within = (seconds: number) =>
      offThread<typeof ReplayWork>('replay', { seconds, message: 'Too slow.' }).documents(
        store,
        'a.csv',
        blobs,
      );
    await expect(within(0)).rejects.toThrow('Too slow.');
    expect(await within(100)).toContain('[["a","b"]]');
  });
});
