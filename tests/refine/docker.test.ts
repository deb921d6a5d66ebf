import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readBlob } from '../../src/engine/store/blobs.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { applyChange } from '../../src/engine/study/refine/apply.ts';
import { changeView } from '../../src/engine/study/refine/review.ts';
import { PROGRAMS } from '../executors/support.ts';
import { cli } from '../support/cli.ts';
import { dockerMissing } from '../support/docker.ts';
import { describeUnless } from '../support/needs.ts';
import { bash, studyFolder } from '../support/study.ts';
import { tempDir } from '../support/temp.ts';
import { git, MEND, project, refined, stateOf, STATS } from './support.ts';

const spec = { sandbox: { type: 'docker' } };

describeUnless(dockerMissing, 'refining in Docker', () => {
  test('mends a project from the command line, and its secrets go nowhere', async () => {
    const files = {
      ...STATS,
      '.env': 'TOKEN=planted-secret\n',
      '.ssh/id_ed25519': 'planted-secret\n',
      'мои заметки.txt': 'a\r\nb\r\n',
    };
    const source = project(files);
    const passes = () => spawnSync('python3', ['-B', '-m', 'unittest'], { cwd: source }).status === 0;
    const look = bash('find . -type f -print -exec cat {} \\;');
    const solver = [look, MEND, bash(`printf 'в\\r\\n' >> 'мои заметки.txt'`)];
    const { model, file, data } = await studyFolder({
      plays: { solver, invariant: [look] },
      files: {},
      spec,
    });
    const args = [
      'refine',
      '--source',
      source,
      '--prompt',
      'Mend mean.',
      '--config',
      file,
      '--check',
      'python3 -m unittest',
      '--protect',
      'test_stats.py',
    ];
    const before = stateOf(source);
    expect(passes()).toBe(false);

    const planned = await cli([...args, '--dry-run'], { data });
    expect(planned.stdout).toContain('May hold credentials: .env, .ssh/');
    expect([existsSync(data), model.requests.length]).toEqual([false, 0]);

    const ran = await cli([...args, '--json'], { data });
    expect(ran.code, ran.stderr).toBe(0);
    const { id, status, tasks, change } = ran.json();
    expect([status, tasks[0].adopted, tasks[0].rollouts.length]).toEqual(['done', 'agg1', 4]);
    expect(change.checks).toMatchObject([{ failure: null, output: expect.stringContaining('Ran 2 tests') }]);
    expect(stateOf(source)).toEqual(before);

    const sent = model.requests.map(({ body }) => body).join();
    expect(sent).toContain('def mean');
    expect(sent).not.toMatch(/planted-secret|id_ed25519/);
    const store = openStore(data);
    onTestFinished(() => store.close());
    expect(
      store
        .all<{ hash: string }>('SELECT hash FROM blobs')
        .filter(({ hash }) => readBlob(store, hash).includes('planted-secret')),
    ).toEqual([]);

    const copy = project(files);
    git(copy, ['apply'], (await cli(['patch', id], { data })).stdout);
    expect((await cli(['apply', id.slice(0, 5)], { data })).code).toBe(0);
    expect(passes()).toBe(true);
    expect(readFileSync(join(source, 'мои заметки.txt'), 'utf8')).toBe('a\r\nb\r\nв\r\n');
    expect(stateOf(source)).toEqual(stateOf(copy));
    expect((await cli(['apply', id], { data })).code).toBe(1);
  }, 120_000);

  test('sets up once, under a policy that rollouts and checks do not share', async () => {
    let served = 0;
    const server = createServer((_, response) => response.end(`package ${++served}`)).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const fetch = `python3 -c "import urllib.request as u; print(u.urlopen('http://${host}').read().decode())"`;
    const setup = `mkdir -p deps ~/.local && ${fetch} > deps/a && ln -s a deps/b && echo home > ~/.local/c`;
    const source = project();

    await expect(refined(source, { setup }, { spec })).rejects.toThrow(/set-up command failed/);
    const checks = ['grep -q "package 1" deps/b && grep -q home ~/.local/c', `! ${fetch}`];
    const { store, id, model } = await refined(
      source,
      { setup, setupAllow: [host], checks },
      { spec, plays: { solver: [bash(`cat deps/b; ${fetch}`), MEND] } },
    );

    expect(served).toBe(1);
    expect(model.of('solver')[1]?.last).toContain('package 1');
    expect(changeView(store, id)).toMatchObject({ refusal: null, files: [{ path: 'stats.py' }] });
    expect(readdirSync(source).sort()).toEqual(Object.keys(STATS));
  }, 120_000);

  test.each(['opencode', 'codex'] as const)(
    "keeps %s's own files out of the change",
    async (executor) => {
      const { shell, harness } = PROGRAMS[executor];
      const source = project({ ...STATS, 'AGENTS.md': 'Use tabs.\n', 'scripts/release.py': 'pass\n' });
      const solver = [
        shell(`sed -i 's/(len(values) + 1)/len(values)/' stats.py; sed -i s/tabs/spaces/ AGENTS.md`),
      ];
      const { store, id, model } = await refined(
        source,
        { executor, harness: tempDir(harness) },
        { spec, plays: { solver } },
      );

      expect(model.of('solver')[0]?.body).toContain('Use tabs.');
      expect(applyChange(store, id).files).toEqual(['AGENTS.md', 'stats.py']);
      expect(readFileSync(join(source, 'AGENTS.md'), 'utf8')).toBe('Use spaces.\n');
    },
    400_000,
  );
});
