import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/fetch';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Client } from '../../src/api/router.ts';
import { serve } from '../../src/api/server.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { tempDir } from '../support/temp.ts';

async function start() {
  const store = openStore(tempDir());
  const workbench = await serve(store, 0);
  onTestFinished(async () => {
    await workbench.close();
    store.close();
  });
  const authorization = `Bearer ${workbench.token}`;
  const client: Client = createORPCClient(
    new RPCLink({ url: `${workbench.origin}/rpc`, headers: { authorization } }),
  );
  async function status(headers: Record<string, string>) {
    const [response] = await once(
      request(`${workbench.origin}/rpc/system/info`, { method: 'POST', headers }).end(),
      'response',
    );
    return response.resume().statusCode;
  }
  return { ...workbench, store, authorization, client, status };
}

test('answers only its own page, with the token', async () => {
  const { status, authorization, origin } = await start();
  expect(await status({ authorization, origin })).toBe(200);
  expect(await status({})).toBe(401);
  expect(await status({ authorization: 'Bearer other' })).toBe(401);
  expect(await status({ authorization, origin: 'https://other.test' })).toBe(403);
  expect(await status({ authorization, origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await status({ authorization, origin: 'null' })).toBe(403);
  expect(await status({ authorization, host: 'other.test' })).toBe(403);
  expect(await status({ authorization, host: 'localhost.other.test' })).toBe(403);
});

test('serves the page at any address, under a strict policy and without the token', async () => {
  const { origin, token } = await start();
  const response = await fetch(`${origin}/harnesses/a/SKILL.md`);
  expect(response.headers.get('content-security-policy')).toContain("default-src 'none'; script-src 'self';");
  const page = await response.text();
  expect(page).toContain('<div id="root">');
  expect(page).not.toContain(token);
});

test('names a port that is taken', async () => {
  const { store, origin } = await start();
  await expect(serve(store, Number(new URL(origin).port))).rejects.toThrow(/Choose another with --port/);
});

test('browses folders in another thread, and passes errors on with their messages', async () => {
  const { client } = await start();
  const path = tempDir({ 'b10/x': '', 'b2/x': '', '.git/x': '', 'file.md': '' });
  expect((await client.system.browse({ path })).folders?.map(({ name }) => name)).toEqual(['b2', 'b10']);
  expect(await client.system.browse({ path: join(path, 'new') })).toMatchObject({
    folders: null,
    parent: path,
  });
  await expect(client.system.browse({ path: join(path, 'file.md') })).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('Cannot open the folder'),
  });
});

test('says in plain words what is wrong with an input', async () => {
  const { client } = await start();
  await expect(client.system.browse({ path: 1 as never })).rejects.toThrow(/^The path must be text\.$/);
  await expect(client.replay.fork({ trajectory: 'a', step: 0, model: 'gemma' })).rejects.toThrow(
    /^The step must be at least 1\.\nName the model as provider\/model\.$/,
  );
});

test('reports writes by its own connection and by another', async () => {
  const { client, store } = await start();
  store.db.exec('CREATE TABLE probe (n)');
  const other = openStore(store.dir);
  const changes = await client.system.changes();
  const versions = new Set([(await changes.next()).value]);
  for (const writer of [store, other, other]) {
    writer.run('INSERT INTO probe VALUES (1)');
    versions.add((await changes.next()).value);
  }
  other.close();
  await changes.return(undefined);
  expect(versions.size).toBe(4);
});
