import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { ranStudy } from '../support/study.ts';
import { tempDir } from '../support/temp.ts';
import { CODEX_EXEC } from '../trajectory/logs.ts';

test('import, search and export a log', async () => {
  const cwd = tempDir({ 'logs/exec.jsonl': `${CODEX_EXEC}{"type":"it`, 'logs/other.json': '{}' });
  const run = (...args: string[]) => cli(args, { cwd, data: join(cwd, 'data') });

  const first = await run('import', 'logs', '--json');
  const [id] = first.json().rollouts;
  expect([first.code, first.json()]).toEqual([
    0,
    { studies: [], rollouts: [id], lessons: [], warnings: [expect.stringContaining('cut off')] },
  ]);
  expect((await run('import', 'logs/exec.jsonl')).stdout).toMatch(
    new RegExp(`${id} +exec.jsonl +codex-exec`),
  );

  expect((await run('search', 'SLEEP', '99')).stdout).toContain(
    'step 3, command_execution args: command: sleep 99',
  );
  expect((await run('search', 'n', '--limit', '2', '--in', id, '--json')).json()).toMatchObject({
    hits: [{ seq: 1, origin: { label: 'exec.jsonl' } }, { seq: 2 }],
    more: true,
  });

  const { stdout } = await run('export', id.slice(0, 5));
  expect(JSON.parse(stdout)).toMatchObject({ schema_version: 'ATIF-v1.8', agent: { name: 'codex' } });
  await run('export', id, '-o', 'out/a.json');
  expect(readFileSync(join(cwd, 'out/a.json'), 'utf8')).toBe(stdout);
  expect((await run('import', 'out/a.json', '--json')).json().rollouts).toEqual([id]);

  for (const [args, message] of [
    [['export', id, '-o', 'logs/exec.jsonl'], 'exists already'],
    [['export', id, '--format', 'harness', '-o', 'h'], 'No harness is on record'],
    [['import', 'nowhere'], 'does not exist'],
    [['import', 'logs/other.json'], 'Nothing could be imported'],
  ] as const) {
    expect(await run(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  }
});

test('export writes the harness that a rollout ran under', async () => {
  const files = { 'tasks/d/t/task.md': 'Do it.', 'base/systemprompt.md': 'Be exact.\n' };
  const { view, dir: cwd, data } = await ranStudy({ files, spec: { arms: ['base'], harness: './base' } });
  const run = (...args: string[]) =>
    cli(['export', view().tasks[0]!.rollouts[0]!.id, '--format', 'harness', ...args], { cwd, data });

  expect((await run('-o', 'out')).code).toBe(0);
  expect(readFileSync(join(cwd, 'out/systemprompt.md'), 'utf8')).toBe('Be exact.\n');
  expect(await run('-o', 'out')).toMatchObject({ code: 1, stderr: expect.stringContaining('not empty') });
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('-o PATH') });
});
