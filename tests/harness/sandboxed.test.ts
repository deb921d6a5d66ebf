import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { textFiles, textOf } from '../../src/engine/files.ts';
import { checkHarness } from '../../src/engine/harness/check.ts';
import { loadPlugins, PluginError } from '../../src/engine/harness/plugins.ts';
import { formatProblem } from '../../src/engine/harness/problem.pure.ts';
import { needsProof, proveLoads } from '../../src/engine/harness/prove.ts';
import { DEFAULT_IMAGE, openSandboxes, resolveSandbox } from '../../src/engine/sandbox/index.ts';
import type { SandboxProvider } from '../../src/engine/sandbox/sandbox.ts';
import { dockerMissing } from '../support/docker.ts';
import { describeUnless } from '../support/needs.ts';
import { tempDir } from '../support/temp.ts';
import { codex, opencode, tree } from './trees.ts';

const plugin = (hook: string, body: string) =>
  `export const Plugin = async ({ $, directory }) => ({ '${hook}': async (input: any, output: any) => { ${body} } });`;
const before = (body: string) => plugin('tool.execute.before', body);
const after = (body: string) => plugin('tool.execute.after', body);

describe('in the embedded sandbox', () => sandboxedTests('embedded'));
describeUnless(dockerMissing, 'in Docker', () => sandboxedTests('docker'));

function sandboxedTests(type: 'embedded' | 'docker') {
  let sandboxes: SandboxProvider;
  beforeAll(async () => {
    const pin = await resolveSandbox({ type, image: DEFAULT_IMAGE }, () => {});
    sandboxes = await openSandboxes(pin, { owner: randomUUID(), warm: 1 });
  });
  afterAll(() => sandboxes.close());

  async function openSandbox() {
    const sandbox = await sandboxes.open();
    onTestFinished(() => sandbox.close());
    return sandbox;
  }

  describe('plugins', () => {
    test('change arguments under either name, block calls, and say who did', async () => {
      const plugins = await loadPlugins(
        tree({
          'plugin/a.ts': before(
            `if (input.tool === 'read') output.args.filePath = 'inputs/' + output.args.path;`,
          ),
          'plugin/b.ts': before(
            `if (output.args.command?.includes('rm ')) throw new Error('Do not delete.');`,
          ),
          'plugin/c.ts': before(
            `if (input.tool === 'edit') output.args = { ...output.args, newString: 'z' };`,
          ),
        }),
        await openSandbox(),
      );
      expect(await plugins.before('read', '1', { path: 'a.csv' })).toEqual({
        args: { path: 'inputs/a.csv' },
        blocked: null,
        fired: ['plugin/a.ts'],
      });
      expect(await plugins.before('bash', '2', { command: 'rm x' })).toMatchObject({
        blocked: 'Do not delete.',
        fired: ['plugin/b.ts'],
      });
      expect(await plugins.before('bash', '3', { command: 'ls' })).toEqual({
        args: { command: 'ls' },
        blocked: null,
        fired: [],
      });
      expect((await plugins.before('edit', '4', { old: 'x', new: 'y' })).args).toEqual({
        old: 'x',
        new: 'z',
      });
    });

    test('keep state, and reach the files and shell of the sandbox', async () => {
      const sandbox = await openSandbox();
      await sandbox.write(textFiles([["it's.txt", 'hello']]));
      const source = `
      import type { Plugin } from '@opencode-ai/plugin';
      import fs from 'node:fs';
      import { join } from 'node:path';
      let calls = 0;
      ${after(`
        fs.writeFileSync(join(directory, 'calls.txt'), String(++calls));
        const failed = await $\`exit 3\`.nothrow().quiet();
        output.output += ' ' + (await $\`cat \${input.args.filePath}\`.text()) + failed.exitCode;`)}
      export default async () => ({ 'experimental.chat.system.transform': (_, { system }) => system.push('More.') });`;
      const plugins = await loadPlugins(tree({ 'plugin/a.ts': source }), sandbox);

      for (const id of ['1', '2']) {
        expect(await plugins.after('read', id, { path: "it's.txt" }, 'ok')).toEqual({
          output: 'ok hello3',
          threw: false,
          fired: ['plugin/a.ts'],
        });
      }
      expect(textOf(await sandbox.read('calls.txt'))).toBe('2');
      expect(await plugins.system('Base.')).toEqual({ text: 'Base.\n\nMore.', fired: ['plugin/a.ts'] });
    });

    test('that throw, hang or spoil their output say so, and work at the next call', async () => {
      const body = `
      if (input.tool === 'throw') throw new Error('Oops.');
      while (input.tool === 'hang');
      output.output = input.tool === 'spoil' ? 7 : 'fine';`;
      const plugins = await loadPlugins(tree({ 'plugin/a.ts': after(body) }), await openSandbox(), 5000);
      for (const tool of ['throw', 'spoil', 'hang']) {
        expect(await plugins.after(tool, '1', {}, 'result')).toEqual({
          output: tool === 'throw' ? 'Oops.' : expect.stringMatching(/^\[plugin\/a\.ts failed: .+\]$/),
          threw: true,
          fired: ['plugin/a.ts'],
        });
      }
      expect((await plugins.after('read', '2', {}, 'result')).output).toBe('fine');
    });

    test('that do not load are an error', async () => {
      const broken = tree({ 'plugin/a.ts': 'throw new Error("No config.");' });
      const loading = loadPlugins(broken, await openSandbox());
      await expect(loading).rejects.toThrow(PluginError);
      await expect(loading).rejects.toThrow(/plugin\/a\.ts.*No config\./);
    });

    test('that throw on the system prompt end the run', async () => {
      const source = plugin('experimental.chat.system.transform', 'throw new Error("No prompt.");');
      const plugins = await loadPlugins(tree({ 'plugin/a.ts': source }), await openSandbox());
      await expect(plugins.system('Base.')).rejects.toThrow(/plugin\/a\.ts.*No prompt\./);
    });

    test('start no worker when there are none', async () => {
      const sandbox = await openSandbox();
      const worker = vi.spyOn(sandbox, 'worker');
      const plugins = await loadPlugins(tree({ 'guardrails.md': '' }), sandbox);
      expect(await plugins.system('Base.')).toEqual({ text: 'Base.', fired: [] });
      expect(worker).not.toHaveBeenCalled();
    });
  });

  describe('proof of loading', () => {
    test("compiles Python in one start, without running it or the working folder's modules", async () => {
      const sandbox = await openSandbox();
      await sandbox.write(textFiles([['json.py', 'raise SystemExit(1)']]));
      const exec = vi.spyOn(sandbox, 'exec');
      const harness = tree({
        'scripts/good.py': 'open("output.txt", "w")\nprint("é 😀 \\d")\n',
        'scripts/bad.py': '"""Two\nlines."""\n\ndef f(:\n',
        'skills/sum/scripts/late.py': 'x = 1\nreturn x\n',
      });
      expect(await proveLoads(opencode, harness, sandbox)).toMatchObject([
        { path: 'scripts/bad.py', line: 4, rule: 'python' },
        { path: 'skills/sum/scripts/late.py', line: 2, rule: 'python' },
      ]);
      expect(exec).toHaveBeenCalledOnce();
      await expect(sandbox.read('output.txt')).rejects.toThrow();
    });

    test('names each plugin that would do nothing', async () => {
      const harness = tree({
        'plugin/a.ts': '\nexport const = 1;',
        'plugin/b.ts': `import lodash from 'lodash';\n${before('lodash();')}`,
        'plugin/c.ts': plugin('tool.before', ''),
        'plugin/d.ts': `export const LIMIT = 3;\n${before('')}`,
        'plugin/e.ts': before(''),
      });
      expect((await proveLoads(opencode, harness, await openSandbox())).map(formatProblem)).toEqual([
        expect.stringMatching(/^plugin\/a\.ts:2: .*not valid TypeScript/),
        expect.stringMatching(/^plugin\/b\.ts:1: .*"lodash" cannot be imported/),
        expect.stringMatching(/^plugin\/c\.ts:1: .*only tool\.before/),
        expect.stringMatching(/^plugin\/d\.ts:1: .*exports "LIMIT"/),
      ]);
    });

    test("parses Codex's hook commands", async () => {
      const hooks = ['echo refused >&2; exit 2', 'echo "open', 'if true; then echo'].map((command) => ({
        type: 'command',
        command,
      }));
      const harness = tree({
        '.codex/hooks.json': JSON.stringify({ hooks: { Stop: [{ hooks }] } }, null, 1),
      });
      expect(await proveLoads(codex, harness, await openSandbox())).toMatchObject([
        { line: 12 },
        { line: 16 },
      ]);
    });
  });
}

test('proof is needed only for code that changed', () => {
  const base = tree({ 'scripts/a.py': 'x = 1', 'guardrails.md': '' });
  expect(needsProof(opencode, base)).toBe(true);
  expect(needsProof(opencode, tree({ 'scripts/a.py': 'x = 1', 'guardrails.md': 'New' }), base)).toBe(false);
  expect(needsProof(opencode, tree({ 'scripts/a.py': 'x = 2' }), base)).toBe(true);
});

test('checking a folder reports both kinds of problem', async () => {
  const dir = tempDir({ 'guardrails.md': 'python3 scripts/gone.py', 'scripts/bad.py': 'def' });
  expect((await checkHarness(opencode, dir)).problems).toMatchObject([
    { rule: 'script-reference' },
    { rule: 'python' },
  ]);
});
