import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';

export async function listen(accept: (socket: Duplex, port: number) => void): Promise<number> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  // Running out of descriptors costs a connection, and not guest.
  server.on('error', () => {}).on('connection', (socket) => accept(socket, port));
  return port;
}
