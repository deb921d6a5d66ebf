import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stockHarness } from '../../src/engine/harness/folder.ts';
import { applyEdits, formatProblem } from '../../src/engine/harness/problem.pure.ts';
import { alwaysOnSize, componentOf, componentsOf, inventory } from '../../src/engine/harness/surface.pure.ts';
import { autotrigger } from '../../src/engine/harness/triggers.pure.ts';
import { validate } from '../../src/engine/harness/validate.pure.ts';
import { reverted } from '../../src/engine/study/harness-source.ts';
import { codex, opencode, roughTree, skill, tree } from './trees.ts';

const SKILL = 'skills/sum/SKILL.md';
const AGENT = 'sub_agents/reader/AGENT.md';
const HOOKS = '.codex/hooks.json';

const whole = {
  'systemprompt.md': 'Work with care.',
  'guardrails.md': 'Load sum. Run `python3 scripts/peek.py inputs`.',
  'LongTermMEMORY.md': '',
  'tool_descriptions/tool_guidance.md': '',
  [SKILL]: skill('sum'),
  'skills/sum/scripts/add.py': '',
  'scripts/peek.py': '',
  [AGENT]: '---\ndescription: Reads long files.\nmode: subagent\n---\nSummarise.',
  'plugin/guard.ts': '',
};

const problemsWith = (files: Record<string, string>) => validate(opencode, tree({ ...whole, ...files }));
const codexProblems = (files: Record<string, string>) =>
  validate(codex, tree({ 'AGENTS.md': 'Use sum.', ...files }));
const where = (problems: ReturnType<typeof validate>) => problems.map(({ rule, line }) => `${rule}:${line}`);

describe('a surface', () => {
  test('sorts a tree into the eight components', () => {
    expect(componentsOf(opencode, tree(whole)).map(({ kind }) => kind)).toEqual([
      'system-prompt',
      'guardrails',
      'memory',
      'tool-guidance',
      'skill',
      'script',
      'subagent',
      'plugin',
    ]);
    expect(componentOf(opencode, 'skills/sum/scripts/add.py')).toEqual({
      kind: 'skill',
      name: 'sum',
      root: 'skills/sum',
    });
    expect(inventory(opencode, tree(whole))).toBe(
      '1 skill, 1 subagent, 1 script, 1 plugin, 68 always-on characters',
    );
  });

  test.each([
    '/guardrails.md',
    '../guardrails.md',
    'skills/sum/scripts/..',
    'skills/../SKILL.md',
    'scripts/a.py\n',
  ])('has no place for %j', (path) => expect(componentOf(opencode, path)).toBeNull());

  test('counts code points, up to the cap exactly', () => {
    expect(codexProblems({ 'AGENTS.md': '😀'.repeat(8000) })).toEqual([]);
    expect(where(codexProblems({ 'AGENTS.md': `${'😀'.repeat(7998)}\nab\nc` }))).toEqual(['budget:2']);
  });
});

describe('validation', () => {
  test('accepts a tree with every component', () => expect(problemsWith({})).toEqual([]));

  test.each([
    [
      'a quoted name and a folded description',
      '---\nname: "sum"\ndescription: >\n  Use when\n  summing.\n---\n',
      [],
    ],
    ['no frontmatter', 'name: sum\ndescription: Sums.', ['frontmatter:1']],
    ['unclosed frontmatter', '---\nname: sum\ndescription: Sums.\n', ['frontmatter:1']],
    ['a colon in a value', skill('sum', 'Use when: summing'), ['frontmatter:3']],
    ['a list for frontmatter', '---\n- sum\n---\n', ['frontmatter:2']],
    ['another name', skill('total'), ['skill-name:2']],
    ['no name', '---\ndescription: Sums.\n---\n', ['skill-name:1']],
    ['a blank description', skill('sum', ''), ['description:3']],
    ['a missing script', `${skill('sum')}Run python scripts/gone.py`, ['script-reference:7']],
  ])('of a skill with %s', (_, text, expected) => {
    expect(where(problemsWith({ [SKILL]: text }))).toEqual(expected);
  });

  test('gives the installed path of a skill script', () => {
    const [problem] = problemsWith({ [SKILL]: `${skill('sum')}python3 scripts/add.py` });
    expect(formatProblem(problem!)).toMatch(/^skills\/sum\/SKILL\.md:7: .*skills\/sum\/scripts\/add\.py$/);
    expect(problemsWith({ [SKILL]: problem!.fix!.edits[0]!.text! })).toEqual([]);
  });

  test('takes no comment for a trigger', () => {
    expect(where(problemsWith({ 'guardrails.md': '<!-- sum -->' }))).toEqual(['trigger:2']);
  });

  test('asks a mode of subagents and a name of skills only on OpenCode', () => {
    const bare = '---\ndescription: Reads.\n---\nRead.';
    expect(where(problemsWith({ [AGENT]: bare }))).toEqual(['subagent:1']);
    expect(codexProblems({ [AGENT]: bare, '.agents/skills/sum/SKILL.md': bare })).toEqual([]);
  });

  test('refuses a blank AGENTS.md', () =>
    expect(where(codexProblems({ 'AGENTS.md': ' \n' }))).toEqual(['blank:1']));

  test.each([
    ['skills/dates/skill.md', 'skills/dates/SKILL.md'],
    ['skills/Fix Dates.md', 'skills/fix-dates/SKILL.md'],
    ['skills/sum/total.py', 'skills/sum/scripts/total.py'],
    ['plugins/log.ts', 'plugin/log.ts'],
    ['Scripts/Sum-Up.py', 'scripts/sum_up.py'],
    ['subagents/checker.md', 'sub_agents/checker/AGENT.md'],
    ['system_prompt.md', 'systemprompt.md'],
    ['tool_guidance.md', 'tool_descriptions/tool_guidance.md'],
    ['skills/dates/scripts/parse.py', 'skills/dates/SKILL.md'],
    ['notes.txt', 'skills/NAME/SKILL.md'],
  ])('points from %s to %s', (path, meant) => {
    expect(problemsWith({ [path]: 'text' })).toEqual([
      expect.objectContaining({ path, message: expect.stringContaining(meant) }),
    ]);
  });

  const hooks = (event: string, hook: object) =>
    JSON.stringify({ hooks: { [event]: [{ hooks: [hook] }] } }, null, 2);

  test.each([
    [hooks('Stop', { type: 'command', command: 'echo done' }), undefined],
    [hooks('preToolUse', { type: 'command', command: 'true' }), /:3: .*Did you mean "PreToolUse"/],
    [hooks('Stop', { type: 'prompt', command: 'true' }), /:7: .*"type": "command"/],
    [hooks('Stop', { type: 'command', command: ' ' }), /:8: .*blank/],
    [
      hooks('Stop', { type: 'command', command: 'python3 "$PWD/scripts/gone.py"' }),
      /:8: .*scripts\/gone\.py/,
    ],
    ['{"hooks": {}}', /empty/],
    ['{\n"hooks": {},\n}', /:3: .*not valid JSON/],
  ])('reads hooks file %#', (text, expected) => {
    expect(codexProblems({ [HOOKS]: text }).map(formatProblem)).toEqual(
      expected ? [expect.stringMatching(expected)] : [],
    );
  });

  test('offers only quick fixes that remove their problem', () => {
    const fixed = new Set();
    fc.assert(
      fc.property(roughTree, ({ surface, harness }) => {
        for (const { fix, rule, path } of validate(surface, harness)) {
          if (!fix) continue;
          fixed.add(rule);
          const left = validate(surface, applyEdits(harness, fix.edits));
          expect(left.filter((problem) => problem.rule === rule && problem.path === path)).toEqual([]);
        }
      }),
    );
    expect(fixed).toEqual(new Set(['off-surface', 'frontmatter', 'skill-name', 'trigger']));
  });
});

describe('autotrigger', () => {
  const untriggered = tree({ 'guardrails.md': 'Be exact.\n', [SKILL]: skill('sum', 'When totalling...') });

  test('appends a bullet from the description', () => {
    expect(autotrigger(opencode, untriggered).get('guardrails.md')).toBe(
      'Be exact.\n\n- When totalling: load the `sum` skill first.\n',
    );
  });

  test('leaves pinned files alone', () => {
    const moved = autotrigger(opencode, untriggered, ['guardrails.md']);
    expect(moved.get('guardrails.md')).toBe('Be exact.\n');
    expect(validate(opencode, moved)).toEqual([]);
    expect(autotrigger(opencode, untriggered, opencode.alwaysOn)).toEqual(untriggered);
  });

  test('is idempotent, stays under the cap and leaves no trigger that could be added', () => {
    fc.assert(
      fc.property(roughTree, ({ surface, harness }) => {
        const once = autotrigger(surface, harness);
        expect(autotrigger(surface, once)).toEqual(once);
        expect(alwaysOnSize(surface, once)).toBeLessThanOrEqual(surface.alwaysOnCap);
        expect(validate(surface, once).filter(({ rule, fix }) => rule === 'trigger' && fix)).toEqual([]);
      }),
    );
  });
});

test('a line that loads a skill which is gone is a problem, and an ablation takes it out with the skill', async () => {
  const surface = opencode;
  const base = await stockHarness(surface);
  const sums = '---\nname: sums\ndescription: Before a sum\n---\nCarry the ones.\n';
  const edited = autotrigger(surface, new Map([...base, ['skills/sums/SKILL.md', sums]]));

  const deleted = new Map([...edited].filter(([path]) => !path.startsWith('skills/')));
  const [problem] = validate(surface, deleted);
  expect(problem).toMatchObject({ path: 'guardrails.md', line: 3, rule: 'trigger' });
  expect(applyEdits(deleted, problem.fix!.edits)).toEqual(base);
  expect(reverted(surface, edited, base, ['skills'])).toEqual(base);
});
