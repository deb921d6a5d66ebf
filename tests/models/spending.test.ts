import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { saveKey } from '../../src/engine/models/keys.ts';
import { removeProvider, saveProvider } from '../../src/engine/models/saved.ts';
import { keyVariableSchema } from '../../src/engine/models/settings.ts';
import { portableReport } from '../../src/engine/study/report/portable.ts';
import { emptyStore } from '../library/support.ts';
import { cli } from '../support/cli.ts';
import { ranStudy } from '../support/study.ts';
import { writeFiles } from '../support/temp.ts';
import { httpServer, ranOn, sendEvents } from './servers.ts';

async function spentWith(usage: object) {
  const { url } = await httpServer((_, response) =>
    sendEvents(response, [{ choices: [{ delta: { content: 'Done.' }, finish_reason: 'stop' }], usage }]),
  );
  const { report } = await ranOn({ url, context: 100_000, tools: 'native' }, 'm', {
    spec: { limits: { turns: 1 } },
  });
  return report();
}

test('usage of 0 is estimated, and reasoning that only the total counts is counted', async () => {
  const unreported = await spentWith({ prompt_tokens: 0, completion_tokens: 0 });
  expect([unreported.tokens! > 100, unreported.estimated]).toEqual([true, 1]);
  expect((await spentWith({ prompt_tokens: 200, completion_tokens: 20, total_tokens: 4220 })).tokens).toBe(
    4220,
  );
});

test('a provider on loopback that takes a key has no known price, so dollars cannot limit it', async () => {
  const options = { provider: { keyEnv: 'PROXY_KEY' }, spec: { limits: { usd: 1 } } };
  await expect(ranStudy(options)).rejects.toThrow('needs the price of local/m');
});

test.each([
  ['gsk_Zq81mXw0pLr5TnB7vYc2KdA9', false],
  ['hf_kQzWmRtYpLxNvBcDsGhJfTuEaXoMiZ', false],
  ['d41f0a7c9be2483f95a6c1d07e3b8f52', false],
  ['LAB_API_KEY_2', true],
  ['OPENROUTERPRODUCTIONAPIKEY', true],
  ['myLaboratoryServerKey', true],
])('%s is the name of a variable: %s', (text, valid) =>
  expect(keyVariableSchema.safeParse(text).success).toBe(valid),
);

test("a provider's key goes with the last provider that uses it", () => {
  const store = emptyStore();
  for (const name of ['a', 'b'])
    saveProvider(store, name, { url: 'http://127.0.0.1:1/v1', keyEnv: 'LAB_KEY' });
  saveKey(store.dir, 'LAB_KEY', 'secret');
  const held = ['a', 'b'].map((name) => {
    removeProvider(store, name);
    return readFileSync(join(store.dir, '.env'), 'utf8').includes('secret');
  });
  expect(held).toEqual([true, false]);
});

test('a report names no server, and takes the place only of an earlier one of its study', async () => {
  const ran = await ranStudy({ spec: { arms: ['base'] } });
  const reason = `The model server "local" at ${ran.model.url} cannot be reached: connect ECONNREFUSED 10.0.0.5:80`;
  ran.store.run('UPDATE studies SET reason = ?', reason);
  expect(portableReport(ran.store, ran.study()).reason).toBe(
    'The model server "local" at [address]/v1 cannot be reached: connect ECONNREFUSED',
  );

  const save = async (name: string) => (await cli(['report', ran.id, '-o', join(ran.dir, name)], ran)).code;
  writeFiles(ran.dir, { 'notes.md': `My notes on ${ran.id}.` });
  expect([await save('notes.md'), readFileSync(join(ran.dir, 'notes.md'), 'utf8')]).toEqual([
    1,
    `My notes on ${ran.id}.`,
  ]);
  for (const name of ['r.md', 'r.csv', 'r.html', 'r.json'])
    expect([await save(name), await save(name)]).toEqual([0, 0]);
});
