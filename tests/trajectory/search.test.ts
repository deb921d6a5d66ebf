import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectGarbage } from '../../src/engine/store/garbage.ts';
import type { Store } from '../../src/engine/store/store.ts';
import { deleteStudy } from '../../src/engine/study/ownership.ts';
import { type Query, search } from '../../src/engine/trajectory/search.ts';
import { ranStudy } from '../support/study.ts';
import { recorderIn, tempStore } from './support.ts';

function allHits(store: Store, query: Query) {
  const hits = [];
  let cursor = null;
  do {
    const page = search(store, { ...query, cursor });
    hits.push(...page.hits);
    cursor = page.next;
  } while (cursor);
  return hits;
}

const places = (store: Store, query: Query) =>
  allHits(store, query).map(({ seq, field }) => `${seq} ${field}`);

test.each([
  ['net_revenue', '1 args'],
  ['REVENUE.PY', '1 args'],
  ['ripts/net', '1 args'],
  ['"C:\\data"', '1 args'],
  ['tOtalOf', '1 reasoning'],
  ['two words', '1 output'],
  ['売上', '2 text'],
  ['売', '2 text'],
  ['第3四', '2 text'],
  ['매출', '2 text'],
  ['ÉTÉ', '2 text'],
  ['😀', '2 text'],
  ['zq', '2 text'],
  ['a AND (b* NEAR "c', '3 text'],
  ['100%_[x]', '3 text'],
  ['after nul', '3 text'],
])('finds %s', (text, place) => {
  const store = tempStore();
  const recorder = recorderIn(store);
  const args = JSON.stringify({ command: 'python scripts/net_revenue.py "C:\\data"' });
  recorder.add({ kind: 'call', tool: 'bash', reasoning: 'grandTotalOf()', args, output: 'two\r\n  words' });
  recorder.add({ kind: 'message', text: '今期の売上は第3四半期 매출이 été 😀 azqa' });
  recorder.add({ kind: 'user', text: 'a AND (b* NEAR "c" 100%_[x] \0after nul' });
  expect(places(store, { text })).toEqual([place]);
  expect(places(store, { text, trajectories: [recorder.trajectory] })).toEqual([place]);
});

test('finds the end of a long output, also one that came after the step was indexed', () => {
  const store = tempStore();
  const recorder = recorderIn(store);
  const seq = recorder.start({ kind: 'call', tool: 'bash', args: '{"command":"cat big"}' });
  expect(places(store, { text: 'needle' })).toEqual([]);
  recorder.end(seq, { output: `${'hay '.repeat(100_000)}a Needle here` });
  expect(search(store, { text: 'needle' }).hits).toMatchObject([
    { offset: 400_002, before: expect.stringMatching(/^….*hay a $/), match: 'Needle', after: ' here' },
  ]);
  expect(places(store, { text: 'cat big' })).toEqual(['1 args']);
});

test('a huge output gives its first match, whether that is at its start or far into it', () => {
  const store = tempStore();
  const output = `é early ${Array.from({ length: 400_000 }, (_, i) => i.toString(36)).join(' ')} a late-one early`;
  recorderIn(store).add({ kind: 'call', tool: 'bash', output });
  expect(search(store, { text: ' early ' }).hits).toMatchObject([
    { offset: 2, before: 'é ', after: expect.stringMatching(/^ 0 1 .*…$/) },
  ]);
  expect(search(store, { text: 'late-one' }).hits).toMatchObject([
    { offset: output.indexOf('late-one'), after: ' early' },
  ]);
});

test('any part of a long text is found', () => {
  const store = tempStore();
  const unit = fc.constantFrom(...'abcdefgH,é語😀');
  fc.assert(
    fc.property(fc.array(unit, { minLength: 3000, maxLength: 4000 }), fc.nat(2990), (characters, at) => {
      const recorder = recorderIn(store);
      recorder.add({ kind: 'message', text: characters.join('') });
      const text = characters.slice(at, at + 9).join('');
      expect(places(store, { text, trajectories: [recorder.trajectory] })).toEqual(['1 text']);
    }),
  );
});

test('pages hold exactly the steps that a plain scan finds', () => {
  const store = tempStore();
  const text = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...'abB"*語本'), minLength: 1, maxLength });
  const all: { trajectory: string; seq: number; text: string }[] = [];
  fc.assert(
    fc.property(
      fc.array(text(12), { maxLength: 12 }),
      text(4),
      fc.integer({ min: 1, max: 40 }),
      (texts, wanted, limit) => {
        const recorder = recorderIn(store);
        const { trajectory } = recorder;
        for (const [index, text] of texts.entries()) {
          recorder.add({ kind: 'message', text });
          all.push({ trajectory, seq: index + 1, text });
        }
        const key = (step: { trajectory: string; seq: number }) => `${step.trajectory} ${step.seq}`;
        const expected = all.filter(({ text }) => text.toLowerCase().includes(wanted.toLowerCase())).map(key);
        const trajectories = [...new Set(all.map((step) => step.trajectory))];
        expect(allHits(store, { text: wanted, limit }).map(key).sort()).toEqual(expected.toSorted());
        expect(allHits(store, { text: wanted, limit, trajectories }).map(key)).toEqual(expected);
      },
    ),
  );
});

test('a page that finds nothing in its share of work says where to go on', () => {
  const store = tempStore();
  const recorder = recorderIn(store);
  store.write(() => {
    for (let n = 0; n < 7000; n++)
      recorder.add({ kind: 'message', text: n === 3500 ? 'abcd' : `abc bcd ${n}` });
  });
  for (const trajectories of [undefined, [recorder.trajectory]]) {
    expect(search(store, { text: 'abcd', trajectories })).toEqual({ hits: [], next: expect.any(String) });
    expect(places(store, { text: 'abcd', trajectories })).toEqual(['3501 text']);
  }
});

test('deleting a study takes its texts out of the index, but not those that others hold', async () => {
  const { store, id } = await ranStudy({ spec: { arms: ['base'] } });
  const recorder = recorderIn(store);
  recorder.add({ kind: 'message', text: 'Done.' });
  expect(allHits(store, { text: 'Done.' }).length).toBeGreaterThan(1);
  expect(allHits(store, { text: 'answer.txt' })).not.toEqual([]);

  deleteStudy(store, id);
  expect(allHits(store, { text: 'Done.' })).toMatchObject([{ trajectory: recorder.trajectory }]);
  expect(allHits(store, { text: 'answer.txt' })).toEqual([]);
  expect(store.all('SELECT rowid FROM trigrams')).toHaveLength(1);

  store.run('DELETE FROM trajectories');
  collectGarbage(store);
  expect(store.all('SELECT hash FROM blobs')).toEqual([]);
});

test('refuses what is no query', () => {
  const store = tempStore();
  expect(() => search(store, { text: ' ' })).toThrow('nothing to search for');
  expect(() => search(store, { text: 'x'.repeat(1001) })).toThrow('at most 1,000');
  expect(() => search(store, { text: 'x', cursor: 'y' })).toThrow('not the cursor');
});
