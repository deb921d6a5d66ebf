import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { listProviders, saveProvider } from '../../src/engine/models/saved.ts';
import { openStore } from '../../src/engine/store/store.ts';

/** Serves on loopback until the test ends, and returns the address. */
export async function serving(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Points every built-in provider at a server that hangs up, so that no real one is ever asked. */
export async function quietProviders(dataDir: string) {
  const url = await serving((request) => request.socket.destroy());
  const store = openStore(dataDir);
  for (const { name } of listProviders(null)) saveProvider(store, name, { url });
  store.close();
}
