import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyChange, undoChange } from '../../src/engine/study/refine/apply.ts';
import { changeView, patchOf, refinementView } from '../../src/engine/study/refine/review.ts';
import { cli } from '../support/cli.ts';
import { gitMissing, posixMissing, skipIf } from '../support/needs.ts';
import { bash, call, studyFolder, write } from '../support/study.ts';
import { writeFiles } from '../support/temp.ts';
import { git, MEND, project, refined, stateOf, STATS } from './support.ts';

test('a change holds additions, removals, binary files and modes, and nothing that is no part of the project', async (context) => {
  skipIf(context, posixMissing);
  const source = project({
    ...STATS,
    '.gitignore': '*.log\n',
    'old/only.txt': 'old\n',
    'run.sh': 'true\n',
    'мои заметки/数 据.txt': 'one\r\ntwo\r\n',
    'output/kept.txt': 'kept\n',
    'logo.bin': new Uint8Array([0, 1, 255]),
    'private.txt': 'mine\n',
  });
  symlinkSync('stats.py', join(source, 'alias.py'));
  chmodSync(join(source, 'private.txt'), 0o600);
  const before = stateOf(source);
  const solver = [
    MEND,
    call('edit', { path: 'мои заметки/数 据.txt', old: 'two', new: 'три' }),
    bash(
      'rm -r old; chmod +x run.sh; mkdir -p new/deep; cp logo.bin new/deep/copy.bin; cat alias.py >> private.txt',
    ),
    bash(
      'echo x > debug.log; echo x > .env; mkdir -p .git node_modules build; echo x > .git/config; echo x > node_modules/x',
    ),
    bash('echo build/ >> .gitignore; echo x > build/x; ln -s /etc/hostname link'),
  ];
  const { store, id, model } = await refined(
    source,
    {
      checks: ['test ! -e old && test -x run.sh && test ! -e debug.log && test -L alias.py'],
      unprotect: ['run.sh'],
    },
    { plays: { solver } },
  );

  const { files, skipped, refusal } = changeView(store, id);
  expect(refusal).toBeNull();
  expect(files.map(({ path, change }) => `${change} ${path}`)).toEqual([
    'modified .gitignore',
    'added new/deep/copy.bin',
    'removed old/only.txt',
    'modified private.txt',
    'modified run.sh',
    'modified stats.py',
    'modified мои заметки/数 据.txt',
  ]);
  expect(skipped.map(({ path }) => path).sort()).toEqual(['.env', 'build', 'debug.log', 'link']);
  expect(model.of('solver')[0]?.prompt).toContain('test -x run.sh');
  expect(stateOf(source)).toEqual(before);

  applyChange(store, id);
  const after = stateOf(source);
  expect(readFileSync(join(source, 'мои заметки/数 据.txt'), 'utf8')).toBe('one\r\nтри\r\n');
  expect([...readFileSync(join(source, 'new/deep/copy.bin'))]).toEqual([0, 1, 255]);
  expect([after['run.sh'], after['private.txt'], after['old/']]).toEqual([
    expect.stringMatching(/^1007/),
    expect.stringMatching(/^100600/),
    undefined,
  ]);
  undoChange(store, id);
  expect(stateOf(source)).toEqual(before);
});

test('a tracked file can be changed though a rule ignores it, and a check may leave what the change ignores', async (context) => {
  skipIf(context, gitMissing);
  const source = project({ '.gitignore': 'build/\n', 'build/kept.txt': 'a\n' });
  git(source, ['init', '-q']);
  git(source, ['add', '-f', '.']);
  const solver = [bash('echo b >> build/kept.txt; echo c > build/made.txt; echo out >> .gitignore')];
  const { store, id } = await refined(source, { checks: ['touch out'] }, { plays: { solver } });

  expect(changeView(store, id).skipped).toEqual([{ path: 'build/made.txt', reason: 'Git ignores it' }]);
  expect(applyChange(store, id).files).toEqual(['.gitignore', 'build/kept.txt']);
});

test('an included file is taken, without its neighbours, and protected', async () => {
  const source = project({ ...STATS, '.env.example': 'A=\n', '.aws/config': '', '.aws/credentials': '' });
  const checks = ['test -f .env.example && test -f .aws/config && test ! -e .aws/credentials'];
  const { store, id } = await refined(source, { include: ['./.env.example', '.aws/config'], checks });
  expect(refinementView(store, id).request.protect).toEqual(['.env.example', '.aws/config']);
  expect(applyChange(store, id).files).toEqual(['stats.py']);
});

test('the command exits with 2 when its checks fail', async () => {
  const { file, data } = await studyFolder({ plays: { solver: [MEND] }, files: {} });
  const args = ['--source', project(), '--prompt', 'Mend mean.', '--config', file, '--check', 'exit 3'];
  const { code, stdout } = await cli(['refine', ...args], { data });
  expect([code, stdout]).toEqual([2, expect.stringContaining('cannot be applied')]);
});

test("the harness's files stay out of the change, and off the project's own", async () => {
  const source = project({ ...STATS, 'scripts/release.py': 'print("ours")\n', 'AGENTS.md': 'Ours.\n' });
  const script = (name: string) =>
    write(`context/harness/scripts/${name}.py`, '"""Helps."""\nprint("harness")\n');
  const { store, id, model, view } = await refined(
    source,
    {},
    {
      plays: {
        solver: [bash('cat scripts/*.py'), MEND, write('scripts/new.py', 'pass\n')],
        invariant: [script('release')],
        compose: [script('helper')],
      },
    },
  );
  expect(view.tasks[0]?.stages.map(({ label, outcome }) => `${label} ${outcome}`).sort()).toEqual([
    'agg1 edited',
    'dom1 kept',
    'inv1 fell-back',
  ]);
  const listings = model
    .of('solver')
    .filter(({ turn }) => turn === 1)
    .map(({ last }) => last);
  expect(listings.every((text) => text.includes('ours'))).toBe(true);
  expect(listings.at(-1)).toContain('harness');
  expect(changeView(store, id).files.map(({ path }) => path)).toEqual(['scripts/new.py', 'stats.py']);
});

test('stages read a diff and the checks, and only a final that passed is adopted', async () => {
  let composed = 0;
  const { store, id, model, view } = await refined(
    project(),
    { k: 2 },
    {
      plays: {
        solver: ({ system }) =>
          system.includes('Divide by the count') ? [MEND] : [write('stats.py', 'wrong\n')],
        invariant: [bash('cat context/deliverables/base1/*.txt')],
        compose: ({ turn }) =>
          turn === 0 && ++composed === 2
            ? bash('echo "- Divide by the count." >> context/harness/guardrails.md')
            : { text: 'Done.' },
      },
    },
  );
  const evidence = model.of('invariant').at(-1)?.last;
  expect(evidence).toContain('-def mean(values):');
  expect(evidence).toContain('FAILED: grep');
  expect(model.of('select')).toEqual([]);
  expect(view.status).toBe('done');
  expect(patchOf(store, id)).toContain('+    return sum(values) / len(values)');
  expect(() => applyChange(store, id, 'base1')).toThrow(/exited with code 1.*add --rollout agg/);
});

test("a project's library lasts from one refinement to the next", async () => {
  const source = project();
  const lesson = {
    cue: 'A formula is off',
    lesson: 'Work an example by hand.',
    evidence: 'It helped.',
    confidence: 'high',
  };
  const plays = {
    solver: [MEND],
    compose: [bash('echo "- Work an example by hand." >> context/harness/guardrails.md')],
    reflect: [call('record_lesson', lesson)],
  };
  const first = await refined(source, {}, { plays });
  writeFiles(source, { 'README.md': 'Statistics.\n' });
  const second = await refined(source, { prompt: 'Mend the rest.' }, { data: first.data });
  expect([first.view.tasks[0]?.offered.length, second.view.tasks[0]?.offered.length]).toEqual([0, 1]);
});

test.each([
  [{ protect: ['test_stat.py'] }, /no such file or folder. Did you mean "test_stats.py"/],
  [{ protect: ['../x'] }, /not inside/],
  [{ include: ['.env.exmaple'] }, /Cannot include .env.exmaple/],
  [{ mode: 'paralel' }, /^mode /],
  [{ k: 1.5 }, /^k /],
  [{ model: 'nobody/m' }, /^There is no provider "nobody"/],
  [{ config: undefined }, /Name a model/],
  [{ setupAllow: ['pypi.org'] }, /Give one with --setup/],
  [{ setup: 'true', setupAllow: ['https://pypi.org'] }, /no scheme or path/],
  [{ setup: 'true' }, /needs a container/],
  [{ source: '/no/such/folder' }, /does not exist/],
])('refuses %j', async (request, message) => {
  await expect(refined(project(), request)).rejects.toThrow(message);
});
