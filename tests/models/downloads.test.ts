import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { modelThatFits } from '../../src/engine/models/embedded/files.ts';
import { runtimeEntry } from '../../src/engine/models/embedded/runtime.ts';
import { cli } from '../support/cli.ts';
import { tempDir } from '../support/temp.ts';
import { httpServer } from './servers.ts';
import { tinyGguf } from './tiny-gguf.ts';

const FILE = tinyGguf();
const NAME = 'hf:stable/Pony-GGUF:q4_k_m';

/** Answers as Hugging Face does: a listing with each large file's SHA-256, and a redirect to its bytes. */
async function hub({ size = FILE.length, served = FILE } = {}) {
  const state = { breakAt: Infinity };
  const lfs = { oid: createHash('sha256').update(FILE).digest('hex'), size };
  const server = await httpServer(({ path, headers }, response) => {
    if (path.startsWith('/api/models/stable/Pony-GGUF/tree/main')) {
      const names = ['mmproj-Q4_K_M.gguf', 'Pony-Q8_0.gguf', 'Pony-Q4_K_M.gguf'];
      return [{ path: 'README.md' }, ...names.map((name) => ({ path: name, lfs }))];
    }
    if (path === '/stable/Pony-GGUF/resolve/main/Pony-Q4_K_M.gguf')
      return void response.writeHead(302, { location: '/bytes' }).end();
    if (path !== '/bytes') return void response.writeHead(401).end();
    const from = Number(/\d+/.exec(headers.range ?? '0')![0]);
    response.writeHead(from ? 206 : 200, { 'content-length': served.length - from });
    if (state.breakAt > served.length) return void response.end(served.subarray(from));
    response.write(served.subarray(from, state.breakAt), () => setTimeout(() => response.destroy(), 200));
  });

  const cache = tempDir();
  vi.stubEnv('TACKROOM_CACHE', cache);
  onTestFinished(() => void vi.unstubAllEnvs());
  // The runtime is not under test here, so it is taken to be there.
  mkdirSync(dirname(runtimeEntry()), { recursive: true });
  writeFileSync(runtimeEntry(), '');
  const env = { HF_ENDPOINT: server.url, HF_TOKEN: undefined, NO_PROXY: '127.0.0.1' };
  const model = (...args: string[]) => cli(['model', ...args], { data: join(cache, 'data'), env });
  return { ...server, state, model, files: () => readdirSync(join(cache, 'models')), cache };
}

test('a download that breaks goes on from where it stopped, and can be listed and removed', async () => {
  const { model, state, heard, files, cache } = await hub();
  state.breakAt = 50_000;
  expect(await model('pull', NAME)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('goes on from where'),
  });

  state.breakAt = Infinity;
  expect((await model('pull', `embedded/${NAME}`)).code).toBe(0);
  expect(heard.at(-1)!.headers.range).toBe('bytes=50000-');
  expect(files().map((name) => readFileSync(join(cache, 'models', name)))).toEqual([FILE]);
  expect((await model('list', '--json')).json()).toContainEqual({
    name: 'embedded/hf:stable/Pony-GGUF:Q4_K_M',
    bytes: FILE.length,
    downloaded: true,
    fits: true,
  });

  expect((await model('remove', NAME)).code).toBe(0);
  expect(files()).toEqual([]);
});

test.each([
  ['a wrong checksum', { served: tinyGguf({ seed: 'other' }) }, NAME, 'does not match its checksum'],
  ['a model larger than memory', { size: 2 ** 50 }, NAME, 'Choose a smaller model'],
  [
    'a quantization that is not there',
    {},
    'hf:stable/Pony-GGUF:Q2_K',
    'It has Pony-Q8_0.gguf, Pony-Q4_K_M.gguf',
  ],
  ['a repository that needs an account', {}, 'hf:stable/Gated', 'set HF_TOKEN'],
])('%s is named, and leaves nothing', async (_, options, name, message) => {
  const { model, files } = await hub(options);
  expect(await model('pull', name)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(files()).toEqual([]);
});

test("a user's own file is checked, and never removed", async () => {
  const { model } = await hub();
  const page = join(tempDir({ 'm.gguf': '<!doctype html>' }), 'm.gguf');
  expect((await model('pull', page)).stderr).toContain(`${page} is not a GGUF file`);
  expect((await model('remove', page)).stderr).toContain('leaves that file alone');
  expect((await model('pull', 'gemma4:e3b')).stderr).toMatch(/no embedded model "gemma4:e3b".*gemma4:e[24]b/);
});

test('auto takes a Gemma that fits the memory, or none', async () => {
  await hub();
  expect([4e9, 8e9, 17e9].map((memory) => modelThatFits(memory)?.id)).toEqual([
    undefined,
    'gemma4:e2b',
    'gemma4:e4b',
  ]);
});
