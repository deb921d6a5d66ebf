import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { type Asked, bash, CHECK, ranStudy, studyFolder, tasks, write } from '../support/study.ts';
import { tempDir } from '../support/temp.ts';
import { add, BAD_RULE, emptyStore } from './support.ts';

const library =
  (data: string) =>
  (...args: string[]) =>
    cli(['library', ...args], { data });

test('a curator lists, edits, retires, undoes and exports from the command line', async () => {
  const store = emptyStore();
  add(store, 'a1', { lesson: BAD_RULE });
  add(store, 'b2', { files: { 'LongTermMEMORY.md': `${BAD_RULE}\n` } });
  const run = library(store.dir);
  const states = async () =>
    (await run('list', '--json')).json().map(({ state }: { state: string }) => state);

  expect((await run('list', '--json')).json()[0]).toMatchObject({
    id: 'a1',
    library: 'shelf',
    domain: 'books',
    state: 'active',
    lesson: BAD_RULE,
  });
  const folder = join(tempDir(), 'harness');
  await run('show', 'b', '-o', folder);
  appendFileSync(join(folder, 'LongTermMEMORY.md'), 'Sort by date first.\n');
  expect(
    (await run('edit', 'b', '--harness', folder, '--expires', '2999-01-31', '--reason', 'More.')).stdout,
  ).toMatch(/^Edited 1 lesson, set the expiry/);

  expect(await run('retire', 'a1')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Give a reason'),
  });
  expect((await run('retire', 'a1', '--dry-run')).stdout).toMatch(
    /b2 +books\/b2 +descendant +strip +LongTermMEMORY.md/,
  );
  expect((await run('retire', 'a1', '--reason', 'Wrong.')).code).toBe(0);
  expect(await states()).toEqual(['retired', 'active']);
  expect((await run('show', 'b2', '--json')).json().files['LongTermMEMORY.md']).toBe('Sort by date first.\n');

  const [out, data] = [tempDir(), tempDir()];
  expect((await cli(['export', 'shelf', '--format', 'library', '-o', out], { data: store.dir })).code).toBe(
    0,
  );
  expect((await cli(['import', out, '--json'], { data })).json().lessons).toEqual(['a1', 'b2']);

  await run('undo');
  expect(await states()).toEqual(['active', 'active']);
  expect((await run('log')).stdout).toMatch(/Retired 1 lesson, stripped a copy from 1 lesson \(undone\)/);
}, 60_000);

test('a trial pairs rollouts with and without a lesson, outlives its study, and reaches no stage', async () => {
  const ids = ['books/x', 'books/y', 'logs/z'];
  const files = {
    ...tasks(...ids),
    ...Object.fromEntries(ids.map((id) => [`tasks/${id}/grading/check.py`, CHECK])),
  };
  // The rule mends the books and spoils the logs.
  const solver = ({ system, prompt }: Asked) => [
    write('output/answer.txt', system.includes(BAD_RULE) === prompt.includes('books') ? 'right' : 'wrong'),
  ];
  const store = emptyStore();
  add(store, 'a1', { files: { 'LongTermMEMORY.md': BAD_RULE } });
  const { file, model } = await studyFolder({ files, plays: { solver } });
  const run = library(store.dir);

  expect((await run('trial', 'a1')).stderr).toContain('--config');
  expect((await run('trial', 'a1', '--config', file, '--tasks', 'books/w')).stderr).toContain('Did you mean');
  const ran = await run('trial', 'a1', '--config', file, '--repeats', '2', '--json');
  const result = {
    scripted: true,
    target: { pairs: 4, mean: 1, low: expect.closeTo(-0.68, 1), high: 1, few: true },
    control: { pairs: 2, mean: -1 },
  };
  expect([ran.code, ran.json()]).toMatchObject([0, result]);
  expect(model.requests.filter(({ turn }) => turn === 0)).toHaveLength(12);

  expect((await run('trial', 'a1', '--again', '--repeats', '1')).stdout).toContain(
    'Where it should not: −100.0 points over 1 pair',
  );
  await cli(['delete', ran.json().id], { data: store.dir });
  expect((await run('show', 'a1', '--json')).json().trials[1]).toMatchObject({ ...result, status: null });

  const later = await ranStudy({
    files: tasks('books/w'),
    plays: { domain: [bash('find context/library -type f | xargs cat')] },
    spec: { library: 'shelf' },
    data: store.dir,
  });
  expect(later.model.of('domain').at(-1)!.last).toContain(BAD_RULE);
  expect(later.model.of('domain').at(-1)!.last).not.toMatch(/trial|books\/x|100/i);
}, 120_000);
