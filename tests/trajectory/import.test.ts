import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { importPath } from '../../src/engine/study/import/import.ts';
import { listImports, removeImport } from '../../src/engine/study/rollouts.ts';
import { search } from '../../src/engine/trajectory/search.ts';
import { tempDir } from '../support/temp.ts';
import {
  atif,
  CODEX_CHILD,
  CODEX_EXEC,
  CODEX_ROLLOUT,
  delegating,
  jsonl,
  OPENCODE_RUN,
  openCodeExport,
} from './logs.ts';
import { imported, tempStore } from './support.ts';

const said = (message: string, more: object = {}) => atif([{ message }], more);
const call = (id: string) => ({ tool_call_id: id, function_name: 'bash', arguments: { id } });

describe('OpenCode', () => {
  const child = openCodeExport('ses_child', [[{ type: 'text', text: 'Child done.' }]]);

  test('a run log gives calls, failures and tokens', () => {
    const { steps, header, warnings } = imported({ 'run.jsonl': OPENCODE_RUN });
    expect(steps).toMatchObject([
      {
        tool: 'bash',
        text: 'Start.',
        reasoning: 'Think.',
        args: '{"command":"exit 3"}',
        output: 'no\n',
        failed: true,
        ms: 40,
      },
      { tool: 'read', output: 'File not found', failed: true, usage: undefined },
      { tool: 'task', failed: false },
      { kind: 'message', text: 'Done.', usage: { input: 122, output: 8, cached: 20 }, usd: undefined },
      { kind: 'notice', text: 'Overloaded', failed: true },
    ]);
    expect(header).toMatchObject({ format: 'opencode-run', totals: { inputTokens: 244, usd: 0.5 } });
    expect(warnings).toEqual([expect.stringContaining('subagent ses_child are in a file of their own')]);
  });

  test("an export takes in its subagent's", () => {
    const main = `Exporting session: ses_main\n${openCodeExport('ses_main')}`;
    const { rollouts, steps, header, warnings } = imported({ 'a.json': child, 'b.json': main });
    expect([rollouts.length, warnings, header.model]).toEqual([1, [], 'gw/m']);
    expect(steps.filter(({ parent }) => parent === 4).map(({ text }) => text)).toEqual([
      'Go, ses_child.',
      'Child done.',
    ]);
  });
});

describe('Codex', () => {
  test('an exec log keeps each item in its first place and last state', () => {
    const { steps, header } = imported({ 'exec.jsonl': CODEX_EXEC });
    expect(steps).toMatchObject([
      { kind: 'notice', failed: false },
      { reasoning: 'Think.', args: '{"command":"exit 3"}', output: 'no\n', failed: true, unfinished: false },
      { args: '{"command":"sleep 99"}', unfinished: true },
      { tool: 'file_change', changes: [{ path: 'a', change: 'added' }] },
      { kind: 'message', text: 'Done.', usage: undefined },
    ]);
    expect(header.totals).toMatchObject({ inputTokens: 500, cachedTokens: 40, outputTokens: 28, usd: null });
  });

  test('a rollout counts each reply once, and takes in its subagent', () => {
    const { steps, header, rollouts } = imported({ 'main.jsonl': CODEX_ROLLOUT, 'child.jsonl': CODEX_CHILD });
    expect(steps).toMatchObject([
      { kind: 'system', text: 'Be useful.' },
      { kind: 'user', text: 'Go.' },
      { tool: 'exec_command', reasoning: 'Think.', output: 'no\n', failed: true, usage: { input: 100 } },
      { tool: 'apply_patch', args: '{"input":"*** Begin Patch"}', output: 'Patched.', failed: false },
      { tool: 'spawn_agent' },
      { parent: 5, text: 'Child done.' },
      { text: 'Done.', usage: { input: 100 } },
    ]);
    expect([rollouts.length, header.model, header.totals.inputTokens]).toEqual([1, 'local', 300]);
  });
});

describe('ATIF', () => {
  test('subagents nest, from the same file or another, and continuations follow on', () => {
    const { rollouts, steps, header, warnings } = imported({
      'run/a.json': atif([delegating({ trajectory_id: 'in' }, { trajectory_path: 'sub\\b.json' })], {
        subagent_trajectories: [
          said('Embedded', { trajectory_id: 'in' }),
          said('Stray', { trajectory_id: 'x' }),
        ],
        continued_trajectory_ref: './a.cont-1.json',
        final_metrics: { total_prompt_tokens: 5 },
      }),
      'run/a.cont-1.json': said('Continued', { final_metrics: { total_prompt_tokens: 9 } }),
      'run/sub/b.json': atif([delegating({ session_id: 'old' })]),
      'run/c.json': said('By session', { session_id: 'old' }),
    });
    expect([rollouts.length, warnings, header.totals.inputTokens]).toEqual([1, [], 9]);
    expect(steps.map(({ parent, kind, text }) => [parent, kind === 'message' ? text : kind])).toEqual([
      [undefined, 'call'],
      [1, 'Embedded'],
      [1, 'call'],
      [3, 'By session'],
      [undefined, 'notice'],
      [5, 'Stray'],
      [undefined, 'Continued'],
    ]);
  });

  test('results find their calls by id, by position, or as the output of them all', () => {
    const turn = (ids: string[], ...results: object[]) => ({
      tool_calls: ids.map(call),
      observation: { results },
    });
    const picture = [
      { type: 'text', text: 'F' },
      { type: 'image', source: { path: 'images/1.png' } },
    ];
    const { steps } = imported({
      'a.json': atif([
        turn(['a', 'b'], { source_call_id: 'b', content: 'B' }),
        turn(['c', 'd'], { content: 'C' }, { content: 'D' }),
        turn(['e', 'f'], { content: picture }),
      ]),
    });
    expect(steps.map(({ output, unfinished }) => (unfinished ? null : output))).toEqual([
      ...[null, 'B', 'C', 'D', ''],
      'F\n[image: images/1.png]',
    ]);
  });

  test('a bad step or a dangling reference is a warning, and the rest is kept', () => {
    const { steps, warnings } = imported({
      'a.json': atif([
        { source: 'robot' },
        delegating({ trajectory_id: 'gone' }, { trajectory_path: 'gone.json' }),
      ]),
    });
    expect(steps).toMatchObject([{ output: 'Back.' }]);
    expect(warnings).toEqual([
      expect.stringMatching(/^a.json: step 1 was left out \(source: /),
      expect.stringContaining('step 2 refers to subagent gone'),
      expect.stringContaining('gone.json, which is missing'),
    ]);
  });

  test('a figure that is no number costs a step its metrics, and no more', () => {
    const { steps, warnings } = imported({
      'a.json': atif([
        { metrics: { prompt_tokens: '12' } },
        { message: 'Kept', metrics: { cost_usd: 'n/a' } },
      ]),
    });
    expect(steps).toMatchObject([{ usage: { input: 12 } }, { text: 'Kept', usd: undefined }]);
    expect(warnings).toEqual([expect.stringContaining('the metrics of step 2 were left out')]);
  });

  test('files that refer to each other are read once each', () => {
    const { steps, rollouts } = imported({
      'a.json': said('A', { continued_trajectory_ref: 'b.json' }),
      'b.json': atif([delegating({ trajectory_path: 'a.json' }, { trajectory_path: 'b.json' })]),
    });
    expect([rollouts.length, steps.length]).toEqual([1, 2]);
  });

  test("no path is followed out of the import's folder", async () => {
    const outside = tempDir({ 'other.json': JSON.stringify(said('Elsewhere')) });
    const paths = [
      '../other.json',
      join(outside, 'other.json'),
      'link.json',
      'linked/other.json',
      'file:other.json',
    ];
    const main = atif([
      delegating(...[...paths, 'sub/inside.data'].map((trajectory_path) => ({ trajectory_path }))),
    ]);
    const dir = tempDir({
      'run/main.json': JSON.stringify(main),
      'run/sub/inside.data': JSON.stringify(said('Inside')),
      'other.json': JSON.stringify(said('Elsewhere')),
    });
    symlinkSync(join(outside, 'other.json'), join(dir, 'run/link.json'));
    symlinkSync(outside, join(dir, 'run/linked'));

    for (const path of ['run', 'run/main.json']) {
      const store = tempStore();
      const { rollouts, warnings } = await importPath(store, join(dir, path));
      expect(rollouts).toHaveLength(1);
      expect(paths.filter((each) => !warnings.some((warning) => warning.includes(each)))).toEqual([]);
      expect(search(store, { text: 'Elsewhere' }).hits).toEqual([]);
      expect(search(store, { text: 'Inside' }).hits).toHaveLength(1);
    }
  });
});

describe.each(
  Object.entries({
    OPENCODE_RUN,
    CODEX_EXEC,
    CODEX_ROLLOUT,
    OPENCODE_EXPORT: openCodeExport('s'),
    ATIF: JSON.stringify(said('Hi'), null, 2),
  }),
)('%s', (name, text) => {
  test('is the same import under another name, with a BOM, CRLF and blank lines', () => {
    const { store, rollouts } = imported({ a: text });
    const again = imported({ 'B.TXT': `\ufeff\n${text.replaceAll('\n', '\r\n\r\n')}` }, store);
    expect(again.rollouts).toEqual(rollouts);
    expect(listImports(store)).toHaveLength(1);
    removeImport(store, rollouts[0]!);
    expect(store.all('SELECT hash FROM blobs')).toEqual([]);
  });

  test('says so when it is cut off', () => {
    const cut = () => imported({ a: text.slice(0, -9) });
    if (/EXPORT|ATIF/.test(name)) expect(cut).toThrow('if it is cut off');
    else expect(cut().warnings).toContain('a: its last line is cut off. The rest was kept.');
  });
});

test.each([
  ['{"name":"x"}', 'Tackroom reads ATIF'],
  ['', 'Tackroom reads ATIF'],
  [JSON.stringify(atif([])), 'holds no steps'],
  [JSON.stringify({ schema_version: 'ATIF-v1.8', steps: [] }), '(agent: '],
  [jsonl({ schema_version: 'ATIF-v2.0' }, { step_id: 1 }), 'only ATIF-v1.x'],
  [
    JSON.stringify(said('DEEP')).replace('"DEEP"', `${'['.repeat(1e5)}${']'.repeat(1e5)}`),
    'nested too deeply',
  ],
])('refuses what it cannot read, and says why: %#', (text, message) => {
  expect(() => imported({ 'a.json': text })).toThrow(message);
});
