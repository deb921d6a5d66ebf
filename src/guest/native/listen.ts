import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { LISTEN_HOST } from '../protocol.ts';

export async function listen(
  wanted: number,
  accept: (socket: Duplex, port: number) => void,
): Promise<number> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }).listen(wanted, LISTEN_HOST);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  // Running out of descriptors costs a connection, and not guest.
  server.on('error', () => {}).on('connection', (socket) => accept(socket, port));
  return port;
}
