import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { textFiles } from '../../src/engine/files.ts';
import { guessSurface, readHarness, stockHarness } from '../../src/engine/harness/folder.ts';
import {
  alwaysOnText,
  scriptsOf,
  skillsOf,
  subagentsOf,
  workspaceFiles,
} from '../../src/engine/harness/install.ts';
import { harnessFrom } from '../../src/engine/harness/normalize.ts';
import { alwaysOnSize } from '../../src/engine/harness/surface.pure.ts';
import { taskValues, valueProblems } from '../../src/engine/harness/task-values.ts';
import { validate } from '../../src/engine/harness/validate.pure.ts';
import { describeUnless } from '../support/needs.ts';
import { tempDir } from '../support/temp.ts';
import { codex, opencode, skill, tree } from './trees.ts';

describe('reading a harness', () => {
  test('gives the same tree from a Windows checkout as from clean files', async () => {
    const clean = { 'guardrails.md': 'Load sum.\n', 'skills/sum/SKILL.md': skill('sum') };
    const read = await readHarness(
      opencode,
      tempDir({
        'guardrails.md': '\uFEFFLoad sum.\r\n',
        'skills/sum/SKILL.md': `\uFEFF\r\n${skill('sum').replace(' ', '\u00A0').replaceAll('\n', '\r\n')}`,
        '.git/HEAD': 'ref: refs/heads/main',
        '.gitignore': '*.pyc',
        'README.md': 'Our harness',
        'plugin/README.md': 'Plugins go here',
        'scripts/__pycache__/a.pyc': new Uint8Array([255, 0]),
        'Thumbs.db': new Uint8Array([255, 0]),
      }),
    );
    expect(read).toEqual({ harness: harnessFrom(opencode, textFiles(tree(clean))).harness, problems: [] });
    expect(read.harness.get('systemprompt.md')).toBe('');
  });

  test.each([
    ['empty', { 'skills/README.md': 'Skills go here' }],
    ['off-surface', { 'notes.md': 'text' }],
    ['encoding', { 'guardrails.md': Buffer.from('café', 'latin1') }],
    ['encoding', { 'guardrails.md': Buffer.from('text', 'utf16le') }],
    ['limit', { 'scripts/big.py': '#'.repeat(300_000) }],
    ['limit', Object.fromEntries(Array.from({ length: 501 }, (_, n) => [`scripts/s${n}.py`, '']))],
  ])('reports %s', async (rule, files) => {
    expect((await readHarness(opencode, tempDir(files))).problems).toMatchObject([{ rule }]);
  });

  test('normalises idempotently', () => {
    const path = fc.constantFrom(
      'guardrails.md',
      'skills/a/SKILL.md',
      'scripts/a.py',
      '.DS_Store',
      'stray.md',
    );
    const text = fc.string({ unit: fc.constantFrom('\uFEFF', '\r', '\n', 'a', ' ') });
    fc.assert(
      fc.property(fc.array(fc.tuple(path, text)), (files) => {
        const { harness } = harnessFrom(opencode, textFiles(files));
        expect(harnessFrom(opencode, textFiles(harness))).toEqual({ harness, problems: [] });
      }),
    );
  });

  test.each([opencode, codex])(
    'finds the stock $title harness valid, and knows its surface',
    async (surface) => {
      const harness = await stockHarness(surface);
      expect(validate(surface, harness)).toEqual([]);
      expect(harness.get(surface.alwaysOn[0])).toContain('output/');
      expect(guessSurface(textFiles(harness))).toBe(surface);
    },
  );
});

test('installing gives each component in the form the executor needs', () => {
  const harness = tree({
    'LongTermMEMORY.md': 'Memory <!-- hidden\ntext -->',
    'tool_descriptions/tool_guidance.md': 'Tools',
    'guardrails.md': '<!-- none yet -->\n',
    'systemprompt.md': 'System\n',
    'skills/sum/SKILL.md': skill('sum'),
    'skills/sum/scripts/add.sh': '',
    'scripts/peek.py': '#!/usr/bin/env python3\n"""\nShow each file\'s head.\n\nMore."""',
    'scripts/bare.py': 'x = """not a docstring"""',
    'scripts/_shared.py': '"""Shared."""',
    'sub_agents/reader/AGENT.md': '---\ndescription: Reads.\nmode: subagent\n---\nSummarise.\n',
    'plugin/guard.ts': '',
  });
  expect(alwaysOnText(harness)).toBe('System\n\nTools\n\nMemory');
  expect(skillsOf(harness)).toMatchObject([
    { name: 'sum', body: 'Add up the rows.', scripts: ['skills/sum/scripts/add.sh'] },
  ]);
  expect(subagentsOf(harness)).toMatchObject([
    { name: 'reader', description: 'Reads.', prompt: 'Summarise.' },
  ]);
  expect(scriptsOf(harness)).toEqual([
    { path: 'scripts/bare.py', summary: '' },
    { path: 'scripts/peek.py', summary: "Show each file's head." },
  ]);
  expect(Array.from(workspaceFiles(harness), ([path, { executable }]) => [path, executable])).toEqual([
    ['skills/sum/SKILL.md', false],
    ['skills/sum/scripts/add.sh', true],
    ['scripts/_shared.py', true],
    ['scripts/bare.py', true],
    ['scripts/peek.py', true],
  ]);
});

const runs = resolve('../shared/data/reference-runs');

describeUnless(
  existsSync(runs) ? undefined : `${runs} is absent`,
  "the reference release's own trees",
  () => {
    test('lack only the scripts that were not published', async () => {
      const dirs = readdirSync(runs, { recursive: true, encoding: 'utf8' }).filter((path) =>
        path.endsWith('systemprompt.md'),
      );
      expect(dirs).toHaveLength(5);
      for (const dir of dirs) {
        const { problems } = await readHarness(opencode, join(runs, dirname(dir)));
        expect(problems.filter(({ rule }) => rule !== 'script-reference')).toEqual([]);
      }
    });

    test("hold the task's own answer, which the guard finds", async () => {
      const run = join(runs, 'bench/experiments/adk/runs/hpb-adk-agg1/data-e');
      const values = taskValues([readFileSync(join(run, 'reflection/agg1/rollouts/dom1.md'), 'utf8')]);
      const { harness } = await readHarness(opencode, join(run, 'harnesses/inv1'));
      expect(valueProblems(values, new Map(), harness)).toContainEqual(
        expect.objectContaining({ message: expect.stringContaining('"954.34"') }),
      );
    });

    test.each([
      ['data-e', 635],
      ['data-m', 697],
    ])('have the always-on size that it recorded for %s', async (task, size) => {
      const library = join(runs, 'bench/experiments/adk/library/parallel-k1/agg/data/harnesses');
      expect(
        alwaysOnSize(opencode, (await readHarness(opencode, join(library, task, 'harness'))).harness),
      ).toBe(size);
    });
  },
);
