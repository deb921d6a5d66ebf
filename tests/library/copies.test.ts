import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matcher } from '../../src/engine/library/likeness.ts';
import { copiesOf, putPrint } from '../../src/engine/library/passage-index.ts';
import { addedPassages, passagesOf } from '../../src/engine/library/passages.ts';
import { editRows } from '../../src/engine/library/verdicts.pure.ts';
import { BAD_RULE, BAD_SCRIPT, BASE, emptyStore, harness } from './support.ts';

function copies(original: Record<string, string>, later: Record<string, string>) {
  const originalsOf = matcher(addedPassages(harness(), harness(original)).filter(({ part }) => part));
  return addedPassages(harness(), harness(later)).some((passage) => originalsOf(passage).length > 0);
}

const memory = (text: string) => ({ 'LongTermMEMORY.md': text });

test.each([
  '- ALWAYS drop the last row of the ledger, before summing the amounts!',
  'Before you sum the amounts, discard the final row of the ledger.',
  'Remember to drop each ledger’s last row prior to summing amounts.',
  'Always drop the last row\nof the ledger before\nsumming the amounts.',
  `When a month closes and the bank has sent all of its statements, always drop the last row of the ledger before summing the amounts and then write the report that was asked for.`,
])('a reworded rule is a copy: %s', (text) => {
  expect(copies(memory(BAD_RULE), { 'skills/x/SKILL.md': text })).toBe(true);
});

test.each([
  'Never drop the last row of the ledger before summing the amounts.',
  'Check that the ledger has a header row.',
  'Sum the amounts as decimals, and round once at the end.',
])('a correction or a neighbour is none: %s', (text) => {
  expect(copies(memory(BAD_RULE), memory(text))).toBe(false);
});

test('a script is traced through a new name, new variables and new comments', () => {
  const renamed = `# Adds the books up.\n${BAD_SCRIPT}`
    .replaceAll('total', 'add_up')
    .replaceAll('rows', 'entries')
    .replaceAll('result', 'acc')
    .replaceAll('"', "'");
  const original = { 'scripts/total.py': BAD_SCRIPT };
  expect(copies(original, { 'skills/sum/scripts/run.py': renamed })).toBe(true);
  const other =
    'import csv, sys\n\nfor row in csv.DictReader(open(sys.argv[1])):\n    print(row["date"], len(row))\n';
  expect(copies(original, { 'scripts/total.py': other })).toBe(false);
});

test('text without spaces is traced too', () => {
  const original = memory('在汇总金额之前，务必删除账本的最后一行。');
  expect(copies(original, memory('汇总金额之前，请删除账本的最后一行。'))).toBe(true);
  expect(copies(original, memory('先检查日期的格式是否一致。'))).toBe(false);
});

test('what the base had is never a copy, moved or reworded', () => {
  const rule = BASE['guardrails.md'];
  expect(copies(memory(rule), { 'skills/x/SKILL.md': rule })).toBe(false);
  const extended = {
    'guardrails.md':
      '- Do not make up data that the inputs do not hold, unless cents round to whole dollars.\n',
  };
  expect(
    copies(extended, { 'guardrails.md': '- Do not make up any data which the inputs do not hold.\n' }),
  ).toBe(false);
  expect(copies(extended, extended)).toBe(true);
});

test('the index finds exactly the copies that comparing every pair does', () => {
  const store = emptyStore();
  const word = fc.constantFrom(
    ...'alpha beta gamma delta kappa sigma omega theta zeta iota rho tau phi chi psi'.split(' '),
  );
  const prints = fc
    .sample(fc.array(word, { minLength: 1, maxLength: 14, size: 'max' }), 300)
    .flatMap((words) => passagesOf('a.md', words.join(' ')))
    .map((print) => ({ ...print, id: putPrint(store, print) }));
  for (const original of prints) {
    const isCopy = matcher([original]);
    const expected = new Set(prints.filter((print) => isCopy(print).length > 0).map(({ id }) => id));
    expect(new Set(copiesOf(store, original).map(({ id }) => id))).toEqual(expected);
  }
});

test('verdicts are read from lines, fields and JSON', () => {
  const verdicts = (edits: string) =>
    editRows(edits).map(({ component, verdict }) => `${component} ${verdict}`);
  expect(verdicts('a.md: added; helped in inv1\nb.py: no effect')).toEqual([
    'a.md helped',
    'b.py no observed effect',
  ]);
  expect(verdicts('component: a\nobserved: it helped\nmore\nverdict: Confounded\ncomponent: b')).toEqual([
    'a confounded',
    'b null',
  ]);
  expect(verdicts('[{"component":"a","candidates":["inv1"],"verdict":"hurt"}]')).toEqual(['a hurt']);
  expect(verdicts('')).toEqual([]);
});
