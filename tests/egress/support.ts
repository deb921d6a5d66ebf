import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { type AddressInfo, connect, type Server, Socket } from 'node:net';
import { onTestFinished, vi } from 'vitest';
import type { Network } from '../../src/engine/sandbox/egress/network.ts';

/** Listens on loopback until the test ends, and counts who comes. */
export async function listening(server: Server) {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address() as AddressInfo;
  return { port, sockets, authority: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

export const site = (answer: RequestListener | string) =>
  listening(createServer(typeof answer === 'string' ? (_, response) => response.end(answer) : answer));

/** Reserved for documentation, so it counts as public. */
export const PUBLIC = '203.0.113.7';

/** Nothing leaves the process, unless `port` names a loopback server to stand in for every host. */
export function pretendNetwork(names: Record<string, string[]> = {}, port?: number) {
  return {
    resolve: vi.fn(async (name: string) => names[name] ?? [PUBLIC]),
    connect: vi.fn<Network['connect']>(async (_addresses, _port, signal) => {
      if (!port) return new Socket();
      const socket = connect({ host: '127.0.0.1', port, signal, allowHalfOpen: true });
      await once(socket, 'connect');
      return socket;
    }),
    ownAddresses: () => ['198.51.100.9'],
  };
}
