import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readText } from '../../src/engine/store/blobs.ts';
import { lockStudy } from '../../src/engine/study/ownership.ts';
import { CancelledError } from '../../src/engine/study/studies.ts';
import { bash, CHECK, ranStudy, tasks, write } from '../support/study.ts';
import { writeFiles } from '../support/temp.ts';

const DOWN = { status: 503, error: 'overloaded', headers: { 'retry-after': '0' } };

test('an outage that passes is retried, and leaves no trace in the result', async () => {
  let failures = 2;
  const ran = await ranStudy({
    spec: { arms: ['base'] },
    plays: { solver: () => (failures-- > 0 ? DOWN : [write('output/answer.txt', 'right')]) },
  });
  expect(ran.view().tasks[0].rollouts).toMatchObject([{ status: 'delivered', attempts: 1 }]);
  expect(ran.notices.filter((line) => line.includes('overloaded'))).toHaveLength(2);
});

test('an outage that lasts interrupts the study, is no fallback, and is resumed without paying again', async () => {
  let down = true;
  const edit = [bash('echo Check. >> context/harness/guardrails.md')];
  const ran = await ranStudy({ plays: { compose: ({ turn }) => (down && turn === 1 ? DOWN : edit) } });
  expect(ran.view()).toMatchObject({ status: 'interrupted', reason: expect.stringContaining('503') });
  expect(ran.view().tasks[0].stages.map(({ outcome }) => outcome)).toEqual(['kept', 'kept']);

  down = false;
  const before = ran.model.requests.length;
  writeFiles(ran.dir, { 'tasks/d/t1/task.md': 'Changed meanwhile.' });
  await ran.resume();

  const after = ran.model.requests.slice(before);
  expect(after.map(({ part, turn }) => `${part} ${turn}`)).toEqual([
    'compose 1',
    'solver 0',
    'solver 1',
    'reflect 0',
  ]);
  expect(after[1].prompt).toBe('Do d/t1.');
  expect(ran.view()).toMatchObject({ status: 'done', reason: null });
  expect(ran.view().tasks[0].stages[2]).toMatchObject({ outcome: 'edited', attempts: 2 });
});

test.each([
  ['tokens', { tokens: 1500 }, { tokens: 1e9 }],
  ['dollars', { usd: 0.0015 }, { usd: 100 }],
])('a limit on %s stops the study, and holds until it is raised', async (_, limits, raised) => {
  const ran = await ranStudy({
    files: { ...tasks('d/1', 'd/2', 'd/3', 'd/4'), 'tasks/d/1/grading/check.py': CHECK },
    spec: { arms: ['base'], limits },
    provider: { concurrency: 1, price: { input: 1, output: 1 } },
  });
  expect(ran.view().status).toBe('budget-exhausted');
  expect(ran.view().tasks[0].score).toBe(1);
  expect(ran.view().tasks.at(-1)).toMatchObject({ status: 'waiting', rollouts: [], score: null });

  const asked = ran.model.requests.length;
  await ran.resume();
  expect([ran.view().status, ran.model.requests.length]).toEqual(['budget-exhausted', asked]);
  await ran.resume(raised);
  expect([ran.view().status, ran.model.requests.length]).toEqual(['done', 8]);
});

test('cancelling in the middle of a command records no result', async () => {
  const stop = new AbortController();
  const ran = await ranStudy({
    spec: { arms: ['base'] },
    signal: stop.signal,
    plays: {
      solver() {
        setTimeout(() => stop.abort(new CancelledError()), 300);
        return bash('sleep 600');
      },
    },
  });
  expect(ran.view()).toMatchObject({ status: 'cancelled', tasks: [{ status: 'waiting', rollouts: [] }] });
  expect(ran.store.all('SELECT outcome FROM attempts')).toEqual([{ outcome: 'interrupted' }]);
});

test('a study has one owner at a time', async () => {
  const ran = await ranStudy({ spec: { arms: ['base'] } });
  const owner = lockStudy(ran.store, ran.id);
  expect(() => ran.resume()).toThrow(/running in another process/);
  owner.release();
  await ran.resume();
  expect(ran.model.requests).toHaveLength(2);
});

test('a key is sent to its server and stored nowhere, even when the server echoes it', async () => {
  const key = 'sk-planted-7f3a9c1e';
  const ran = await ranStudy({
    files: { ...tasks('d/t1'), '.env': `\uFEFFPLANTED_KEY="${key}"\r\n` },
    spec: { arms: ['base'] },
    provider: { keyEnv: 'PLANTED_KEY' },
    plays: { solver: ({ turn }) => (turn === 0 ? bash('env') : { ...DOWN, error: `trouble with ${key}` }) },
  });
  expect(ran.model.requests[0].headers.authorization).toBe(`Bearer ${key}`);
  expect(ran.view().reason).toContain('trouble with [key]');

  const blobs = ran.store
    .all<{ hash: string }>('SELECT hash FROM blobs')
    .map(({ hash }) => readText(ran.store, hash));
  const files = readdirSync(ran.data).filter((name) => name.startsWith('tackroom.db'));
  const stored = [
    ...blobs,
    ...files.map((name) => readFileSync(join(ran.data, name), 'latin1')),
    ...ran.notices,
  ];
  expect(stored.filter((text) => text.includes(key))).toEqual([]);
});

test('a wrong key fails at once, and names its variable', async () => {
  const study = ranStudy({
    files: { ...tasks('d/t1'), '.env': 'PLANTED_KEY=wrong' },
    provider: { keyEnv: 'PLANTED_KEY' },
    plays: { solver: () => ({ status: 401, error: 'no' }) },
  });
  await expect(study).rejects.toThrow(/401.*PLANTED_KEY/);
});
