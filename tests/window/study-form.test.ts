import fc from 'fast-check';
import { expect, test } from 'vitest';
import { settingsIn, valueAt, withSettings } from '../../src/renderer/studies/new/document.ts';

const FILE = `# Top
name: ledgers # the name

# Which tasks
select:
  # Few
  perDomain: 5 # for now
arms:
  - base # the control
  # The method
  - harness2
models: { solver: &model local/gemma, judge: *model }
seeds: [1, 2]
k: 2

# The end
`;

const commentsIn = (text: string) => (text.match(/# .*/g) ?? []).sort();

test('an edit changes its own line alone', () => {
  expect(withSettings(FILE, { 'select.perDomain': 7 })).toBe(FILE.replace('5', '7'));
  const windows = FILE.replaceAll('\n', '\r\n');
  expect(withSettings(windows, { k: 3 })).toBe(windows.replace('k: 2', 'k: 3'));
});

test('any edits give the settings that were asked for, and lose no comment', () => {
  const paths = [
    'name',
    'k',
    'arms',
    'select.perDomain',
    'select.domains',
    'models.solver',
    'sandbox.egress.allow',
  ];
  const scalar = fc.oneof(
    fc.integer(),
    fc.stringMatching(/^[\w :*&'"[\]{},/-]*$/),
    fc.constantFrom('true', '007'),
  );
  const item = fc.oneof(
    scalar,
    fc.constantFrom('base', 'harness2'),
    fc.record({ name: scalar }, { noNullPrototype: true }),
  );
  const edit = fc.tuple(fc.constantFrom(...paths), fc.oneof(fc.constant(undefined), scalar, fc.array(item)));
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 6 }), (edits) => {
      const text = edits.reduce((before, [path, value]) => withSettings(before, { [path]: value }), FILE);
      const wanted = new Map(edits);
      for (const path of [...paths, 'models.judge']) {
        const expected = wanted.has(path) ? wanted.get(path) : valueAt(settingsIn(FILE), path);
        expect(valueAt(settingsIn(text), path)).toEqual(expected);
      }
      expect(commentsIn(text)).toEqual(commentsIn(FILE));
    }),
    { numRuns: 400 },
  );
});

test('a key in another spelling is read, and changed in place', () => {
  const text = 'Select:\n  per_domain: 5\n';
  expect(valueAt(settingsIn(text), 'select.perDomain')).toBe(5);
  expect(withSettings(text, { 'select.perDomain': 6 })).toBe(text.replace('5', '6'));
});

test('text that is no map of settings leaves the form waiting', () => {
  expect(['a: [', '- a', 'a: *b'].map(settingsIn)).toEqual([null, null, null]);
  expect(settingsIn(withSettings('# Only a comment\n', { k: 2 }))).toEqual({ k: 2 });
});
