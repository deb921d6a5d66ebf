import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../src/engine/errors.ts';
import { lastPreflight, listModels, preflightModel, pullModel } from '../../src/engine/models/catalog.ts';
import { discoverServers } from '../../src/engine/models/discover.ts';
import { keysFrom, keySource, saveKey } from '../../src/engine/models/keys.ts';
import { findProvider, removeProvider, saveProvider, setPrice } from '../../src/engine/models/saved.ts';
import { priceOf, type ProviderBlock, settingsOf } from '../../src/engine/models/settings.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { resolveModels } from '../../src/engine/study/roles.ts';
import { parseStudy } from '../../src/engine/study/spec.ts';
import { tempDir } from '../support/temp.ts';
import { compatibleServer, httpServer, ollamaServer, type OllamaOptions } from './servers.ts';

const { signal } = new AbortController();
afterEach(() => vi.unstubAllEnvs());

function storeWith(providers: Record<string, ProviderBlock> = {}) {
  const store = openStore(tempDir());
  onTestFinished(() => store.close());
  for (const [name, block] of Object.entries(providers)) saveProvider(store, name, block);
  return store;
}

test.each(['\n', '\r\n', '\r'])('a .env whose lines end in %j is read', (ending) => {
  const dir = tempDir({
    '.env': [
      '\uFEFF# keys',
      '  ',
      'PLANTED_A = one # old',
      'A stray line',
      ' export PLANTED_B="two"',
      '',
    ].join(ending),
  });
  expect(['PLANTED_A', 'PLANTED_B'].map(keysFrom([dir]))).toEqual(['one', 'two']);
});

test("a study file's block wins over a saved provider, and that over a built-in name", () => {
  vi.stubEnv('OLLAMA_HOST', '');
  const store = storeWith();
  const resolve = (more = '') =>
    resolveModels(
      parseStudy(`tasks: starter\nmodels: { solver: "ollama/gemma4:12b" }\n${more}`, 's.yaml'),
      store,
    ).providers.ollama;
  expect(resolve()).toMatchObject({ type: 'ollama', url: 'http://127.0.0.1:11434' });
  saveProvider(store, 'ollama', { context: 9000 });
  expect(resolve()).toMatchObject({ context: 9000 });
  expect(resolve('providers: { ollama: { context: 7000 } }')).toMatchObject({
    type: 'ollama',
    context: 7000,
  });
  removeProvider(store, 'ollama');
  expect(resolve()).not.toHaveProperty('context');
  expect(() => resolve('providers: { mine: { context: 7000 } }')).toThrow(/s\.yaml:3.*needs a url/s);
});

test.each([
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  [':11500', 'http://127.0.0.1:11500'],
  ['studio.local:9', 'http://studio.local:9'],
  ['https://studio.local', 'https://studio.local'],
])('OLLAMA_HOST=%s means %s', (host, url) => {
  vi.stubEnv('OLLAMA_HOST', host);
  expect(settingsOf('ollama', {}).url).toBe(url);
});

test('a price is unknown until it is set, and is per model', () => {
  const store = storeWith();
  const price = (model: string) => priceOf(findProvider(store, 'gemini').settings, model);
  setPrice(store, 'gemini/a', { input: 1, output: 2 });
  expect([price('a'), price('b'), price('constructor')]).toEqual([{ input: 1, output: 2 }, null, null]);
  setPrice(store, 'gemini/a', null);
  expect(price('a')).toBeNull();
});

test('a provider that would store a key is refused', () => {
  const store = storeWith();
  for (const block of [
    { keyEnv: 'sk-secret' },
    { keyEnv: `AIza${'x'.repeat(35)}` },
    { url: 'http://me:secret@127.0.0.1/' },
  ]) {
    expect(() => saveProvider(store, 'gemini', block)).toThrow(InputError);
  }
});

test('a key is saved for its owner alone, beside what the file already held', () => {
  const dir = tempDir({ '.env': '\uFEFF# mine\r\nexport PLANTED_A=old\r\nPLANTED_AB=other\r\n' });
  saveKey(dir, 'PLANTED_A', ' new#"$key\n');
  expect(['PLANTED_A', 'PLANTED_AB'].map(keysFrom([dir]))).toEqual(['new#"$key', 'other']);
  if (process.platform !== 'win32') expect(statSync(join(dir, '.env')).mode & 0o777).toBe(0o600);
  expect(keySource(dir, 'PLANTED_A')).toBe('file');

  expect(() => saveKey(dir, 'PLANTED_A', 'a\nPLANTED_B=b')).toThrow(InputError);
  saveKey(dir, 'PLANTED_A', null);
  expect(keySource(dir, 'PLANTED_A')).toBeNull();
  expect(readFileSync(join(dir, '.env'), 'utf8')).toBe('# mine\nPLANTED_AB=other\n');
});

test('discovery finds model servers, and passes over other programs', async () => {
  const ollama = await ollamaServer();
  const other = await httpServer((_, response) => response.writeHead(200).end('<html>'));
  const found = await discoverServers([
    { type: 'ollama', url: ollama.url },
    { type: 'llamacpp', url: other.url },
  ]);
  expect(found).toEqual([
    { type: 'ollama', url: ollama.url, models: [{ id: 'gemma4:12b', bytes: 8e9, parameters: 12.2e9 }] },
  ]);
});

test('a missing model says how to get it, and is pulled with progress', async () => {
  const store = storeWith({ ollama: { url: `${(await ollamaServer()).url}/v1` } });
  await expect(preflightModel(store, 'ollama/gemma4:e2b', { signal })).rejects.toThrow(
    /It has gemma4:12b.*ollama pull gemma4:e2b/,
  );

  const seen: string[] = [];
  for await (const { completed, total } of pullModel(store, 'ollama/gemma4:e2b', signal))
    seen.push(`${completed}/${total}`);
  expect(seen).toEqual(['0/0', '0/900', '900/900', '1000/1000', '1000/1000']);
  expect(await listModels(store, 'ollama', signal)).toHaveLength(2);

  const wrong = pullModel(store, 'ollama/gemna', signal);
  await wrong.next();
  await expect(wrong.next()).rejects.toThrow(/could not pull gemna.*Check the name/);
});

test('a server that is not running is told how to start', async () => {
  const { url, close } = await ollamaServer();
  close();
  await expect(preflightModel(storeWith({ ollama: { url } }), 'ollama/m', { signal })).rejects.toThrow(
    /ollama serve/,
  );
});

describe('preflight', () => {
  test.each<[OllamaOptions, ProviderBlock, object]>([
    [{}, {}, { context: 32_768, tools: 'native', stages: 'one-shot', exchange: 'passed', warnings: [] }],
    [{ parameters: '31B' }, {}, { stages: 'agentic', speed: { generation: 40 } }],
    [
      { parameters: '31B', trained: 8192 },
      { context: 65_536 },
      { context: 8192, stages: 'one-shot', warnings: [expect.stringContaining('less than')] },
    ],
    [
      {},
      { stages: 'agentic', tools: 'prompted' },
      { stages: 'agentic', tools: 'prompted', exchange: 'passed' },
    ],
  ])('of %j with %j', async (options, block, expected) => {
    const store = storeWith({ ollama: { url: (await ollamaServer(options)).url, ...block } });
    const profile = await preflightModel(store, 'ollama/gemma4:12b', { signal });
    expect(profile).toMatchObject(expected);
    expect(lastPreflight(store, findProvider(store, 'ollama').settings, 'gemma4:12b')).toMatchObject(profile);
  });

  test.each([
    [
      { '/props': { default_generation_settings: { n_ctx: 9216 }, build_info: 'b9' } },
      { context: 9216, server: 'llama.cpp b9' },
    ],
    [{ '/v1/models': { data: [{ id: 'm', max_model_len: 9216 }] } }, { context: 9216 }],
    [
      { '/api/ps': { models: [{ name: 'm:latest', context_length: 9216 }] } },
      { context: 9216, warnings: [expect.stringContaining('type: ollama')] },
    ],
    [{}, { context: null, warnings: [expect.stringContaining('does not say')] }],
  ])('finds the real context behind an OpenAI interface in %j', async (pages, expected) => {
    const store = storeWith({ p: { url: `${(await compatibleServer(() => undefined, pages)).url}/v1` } });
    expect(await preflightModel(store, 'p/m', { signal })).toMatchObject(expected);
  });
});
