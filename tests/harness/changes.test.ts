import { applyPatch, parsePatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changedFiles, similarity, unifiedDiff } from '../../src/engine/harness/diff.ts';
import { sameHarness, type Harness } from '../../src/engine/harness/harness.pure.ts';
import { checkPins, pinProblems } from '../../src/engine/harness/pins.pure.ts';
import { applyEdits } from '../../src/engine/harness/problem.pure.ts';
import { awkwardText, opencode, tree } from './trees.ts';

const anyTree = fc
  .array(fc.tuple(fc.constantFrom('guardrails.md', 'skills/a/SKILL.md', 'skills/ab/SKILL.md'), awkwardText))
  .map((files) => new Map(files));

function patched(before: Harness, diff: string) {
  const edits = (diff ? parsePatch(diff) : []).map((patch) => {
    const removed = patch.newFileName === '/dev/null';
    const path = (removed ? patch.oldFileName : patch.newFileName)!.slice(2);
    return { path, text: removed ? null : (applyPatch(before.get(path) ?? '', patch) as string) };
  });
  return applyEdits(before, edits);
}

describe('a diff', () => {
  test('applies back', () => {
    fc.assert(
      fc.property(anyTree, anyTree, (before, after) => {
        expect(patched(before, unifiedDiff(before, after))).toEqual(after);
        expect(changedFiles(before, after).length === 0).toBe(sameHarness(before, after));
      }),
    );
  });

  test('applies back when long files have nothing in common', () => {
    const lines = (word: string) => Array.from({ length: 20_000 }, (_, n) => `${word} ${n}`).join('\n');
    const [before, after] = [tree({ a: lines('old'), b: lines('gone') }), tree({ a: `${lines('new')}\n` })];
    expect(patched(before, unifiedDiff(before, after))).toEqual(after);
  });
});

test('similarity counts distinct trees and shared lines', () => {
  const [a, b] = [tree({ f: 'x\n\ny\n' }), tree({ f: 'x\nz\n' })];
  expect(similarity([a, b, new Map(a)])).toEqual({ distinct: 2, jaccard: 0.5556 });
  expect(similarity([a])).toEqual({ distinct: 1, jaccard: null });
});

describe('pins', () => {
  test('cover a folder, and not its namesakes', () => {
    const before = tree({
      'skills/a/SKILL.md': '1\n2\n',
      'skills/a/scripts/x.py': '',
      'skills/ab/SKILL.md': '',
    });
    const after = tree({ 'skills/a/SKILL.md': '1\n3\n', 'skills/a/scripts/y.py': '' });
    expect(pinProblems(['./skills/a/'], before, after)).toMatchObject([
      { path: 'skills/a/SKILL.md', line: 2 },
      { path: 'skills/a/scripts/x.py' },
      { path: 'skills/a/scripts/y.py' },
    ]);
  });

  test('hold again after their quick fixes', () => {
    fc.assert(
      fc.property(anyTree, anyTree, (before, after) => {
        const pins = ['guardrails.md', 'skills'];
        expect(
          applyEdits(
            after,
            pinProblems(pins, before, after).flatMap(({ fix }) => fix!.edits),
          ),
        ).toEqual(before);
      }),
    );
  });

  test('that match nothing are named with the likely fix', () => {
    const check = (...pins: string[]) => checkPins(opencode, tree({ 'skills/sum/SKILL.md': '' }), pins);
    expect(check('guardrails.md', 'skills/sum', 'plugin', 'scripts/', 'tool_descriptions')).toEqual([]);
    expect(check('guardrails', 'plugins', 'memory', 'sum', 'zzzzzz')).toEqual(
      ['"guardrails.md"?', '"plugin"?', '"LongTermMEMORY.md"?', '"skills/sum"?', 'Pin one of'].map((hint) =>
        expect.stringContaining(hint),
      ),
    );
  });
});
