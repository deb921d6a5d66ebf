import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { deleteStudy } from '../../src/engine/study/ownership.ts';
import { applyChange, undoChange } from '../../src/engine/study/refine/apply.ts';
import { applicationOf } from '../../src/engine/study/refine/journal.ts';
import { cli, startCli } from '../support/cli.ts';
import { posixMissing, skipIf } from '../support/needs.ts';
import { call } from '../support/plays.ts';
import { bash } from '../support/study.ts';
import { tempDir, writeFiles } from '../support/temp.ts';
import { MEND, project, refined, stateOf, STATS } from './support.ts';

function expectRefusal(source: string, act: () => unknown, message: RegExp) {
  const before = stateOf(source);
  expect(act).toThrow(message);
  expect(stateOf(source)).toEqual(before);
}

test.each([
  ['a failed check', { checks: ['true', 'exit 3'] }, /`exit 3` exited with code 3/],
  ['no check', { checks: [] }, /No check was given/],
  [
    'a check that edits the source',
    { checks: ['echo >> test_stats.py'] },
    /changed the source \(test_stats.py\)/,
  ],
  ['a check that adds to the source', { checks: ['touch made.py'] }, /changed the source \(made.py\)/],
  ['a protected file', { protect: ['./STATS.py'] }, /protected: stats.py/],
  ['a protected pattern', { protect: ['*.py'] }, /protected: stats.py/],
])('refuses %s', async (_, request, message) => {
  const source = project();
  const { store, id } = await refined(source, request);
  expectRefusal(source, () => applyChange(store, id), message);
});

test('refuses a project that is no longer as it was, and applies once it is', async () => {
  const source = project({ ...STATS, 'docs/a.md': 'a\n', '.env': 'A=1\n' });
  const solver = [MEND, bash('echo b > docs/b.md; mkdir new; echo c > new/c.md')];
  const { store, id } = await refined(source, {}, { plays: { solver } });
  const refuses = (message: RegExp) => expectRefusal(source, () => applyChange(store, id), message);
  const [at, outside] = [(path: string) => join(source, path), tempDir()];

  writeFiles(source, { 'test_stats.py': 'edited\n' });
  refuses(/changed since the snapshot: test_stats.py/);
  writeFiles(source, { ...STATS, 'docs/b.md': 'mine\n' });
  refuses(/changed since the snapshot: docs\/b.md/);
  rmSync(at('docs/b.md'));

  for (const path of ['stats.py', 'docs']) {
    renameSync(at(path), join(outside, path));
    symlinkSync(join(outside, path), at(path));
    refuses(new RegExp(`symbolic link: ${path}`));
    expectRefusal(outside, () => applyChange(store, id), /link/);
    rmSync(at(path));
    renameSync(join(outside, path), at(path));
  }
  symlinkSync(outside, at('new'));
  refuses(/symbolic link: new/);
  expect(stateOf(outside)).toEqual({});
  rmSync(at('new'));

  writeFiles(source, { '.git/info/exclude': 'new/\n' });
  refuses(/new\/c.md is no part of the project \(Ignored by Git\)/);

  writeFiles(source, { '.git/info/exclude': '', '.env': 'A=2\n' });
  expect(applyChange(store, id).files).toEqual(['docs/b.md', 'new/c.md', 'stats.py']);
  refuses(/applied already/);

  writeFiles(source, { 'docs/b.md': 'more\n' });
  expectRefusal(source, () => undoChange(store, id), /would lose.*docs\/b.md/);
  writeFiles(source, { 'docs/b.md': 'b\n', 'new/mine.md': 'mine\n' });
  undoChange(store, id);
  expect(['docs/b.md', 'new/c.md', 'new/mine.md'].map((path) => existsSync(at(path)))).toEqual([
    false,
    false,
    true,
  ]);
});

test('existing tests and the files that a check names are protected, unless they are freed', async () => {
  const source = project({ ...STATS, 'my checks/run.sh': 'exit 1\n', 'src/latest.java': '' });
  const gut = bash(
    `echo > test_stats.py; echo > 'my checks/run.sh'; echo x > test_new.py; echo x > src/latest.java`,
  );
  const [checks, options] = [['bash "./my checks/run.sh"'], { plays: { solver: [gut] } }];
  const { store, id } = await refined(source, { checks }, options);
  expectRefusal(source, () => applyChange(store, id), /protected: my checks\/run.sh, test_stats.py\./);

  const freed = await refined(source, { checks, unprotect: ['test_stats.py', 'my checks'] }, options);
  applyChange(freed.store, freed.id);
  expect(() => deleteStudy(freed.store, freed.id)).toThrow(/could no longer be undone/);
  deleteStudy(freed.store, freed.id, { force: true });
});

test('a file that was moved to an ignored path is not lost', async () => {
  const files = { '.gitignore': 'archive/\n*.bak\n', 'ledger.csv': 'a\n', 'b.csv': 'b\n', 'c.csv': 'c\n' };
  const source = project({ ...STATS, ...files });
  const moves =
    'mkdir -p archive/old; echo z >> ledger.csv; mv ledger.csv archive/old/; mv b.csv b.bak; rm c.csv';
  const { store, id } = await refined(source, {}, { plays: { solver: [MEND, bash(moves)] } });
  applyChange(store, id);
  expect(Object.keys(stateOf(source)).filter((path) => path.endsWith('.csv'))).toEqual([
    'b.csv',
    'ledger.csv',
  ]);
});

test('an edit keeps the line ends of a file saved on Windows', async () => {
  const source = project({ ...STATS, 'a.txt': 'one\r\ntwo\r\nthree\r\n' });
  const edit = call('edit', { path: 'a.txt', old: 'one\ntwo', new: 'one\nand\n2' });
  const { store, id } = await refined(source, {}, { plays: { solver: [MEND, edit] } });
  applyChange(store, id);
  expect(readFileSync(join(source, 'a.txt'), 'utf8')).toBe('one\r\nand\r\n2\r\nthree\r\n');
});

test.each([
  ['cargo test', /cannot start \(cargo: command not found\)\. Install cargo/],
  ['python3 -m absent', /cannot start .*No module named absent/],
])('the check `%s`, which cannot start, is refused before any job', async (check, message) => {
  await expect(refined(project(), { checks: [check] })).rejects.toThrow(message);
});

test('never removes what the snapshot left out', async () => {
  const source = project({
    ...STATS,
    'conf/a.txt': '',
    'conf/.env': 'A=1',
    'old/a.txt': '',
    'old/a.key': 'k',
  });
  const removing = await refined(source, {}, { plays: { solver: [MEND, bash('rm -r old')] } });
  const replacing = await refined(
    source,
    {},
    { plays: { solver: [MEND, bash('rm -r conf; echo x > conf')] } },
  );
  expectRefusal(source, () => applyChange(replacing.store, replacing.id), /which holds conf\/.env/);
  applyChange(removing.store, removing.id);
  expect(Object.keys(stateOf(join(source, 'old')))).toEqual(['a.key']);
});

test('a write that fails half way is taken back', async () => {
  const source = project({ ...STATS, 'zoo/a.txt': '' });
  // No snapshot holds an empty folder, so this one is first met as the last file is written.
  mkdirSync(join(source, 'zoo/empty'));
  const { store, id } = await refined(
    source,
    {},
    { plays: { solver: [MEND, bash('rm -r zoo; echo x > zoo')] } },
  );
  expectRefusal(source, () => applyChange(store, id), /could not be written, and is as it was/);
  expect(applicationOf(store, id)).toBeUndefined();
});

test('a killed apply or undo leaves the project as it was', async (context) => {
  skipIf(context, posixMissing);
  const names = Array.from({ length: 600 }, (_, index) => `many/${index}.txt`);
  const source = project({ ...STATS, ...Object.fromEntries(names.map((name) => [name, 'old\n'])) });
  const solver = [MEND, bash(`sed -i s/old/new/ many/*; rm test_stats.py`)];
  const { store, id, data } = await refined(source, { unprotect: ['test_stats.py'] }, { plays: { solver } });

  async function killMidway(args: string[]) {
    const [before, state] = [stateOf(source), applicationOf(store, id)?.state];
    const { child, ended } = startCli(args, { data });
    const watcher = watch(
      join(source, 'many'),
      (_, name) => name?.endsWith('.txt') && child.kill('SIGSTOP') && watcher.close(),
    );
    await new Promise((resolve) => watcher.once('close', resolve));
    expect(stateOf(source)).not.toEqual(before);
    expect(applicationOf(store, id)?.state).toMatch(/ing$/);
    child.kill('SIGKILL');
    await ended;
    await vi.waitFor(() => expect(applicationOf(store, id)?.state).toBe(state), { timeout: 30_000 });
    expect(stateOf(source)).toEqual(before);
  }

  const original = stateOf(source);
  await killMidway(['apply', id]);
  expect((await cli(['apply', id], { data })).code).toBe(0);
  await killMidway(['apply', id, '--undo']);

  // As after a power cut, which the guard does not outlive.
  store.run("UPDATE applications SET state = 'applying'");
  expect(() => deleteStudy(store, id)).toThrow(/half written/);
  writeFiles(source, { 'many/7.txt': 'old\n', [`many/.tackroom-${id}.tmp`]: 'ne' });
  expect((await cli(['apply', id, '--undo'], { data })).code).toBe(0);
  expect(stateOf(source)).toEqual(original);
}, 120_000);
