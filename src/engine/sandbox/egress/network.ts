import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';

/** All that the proxy asks of the outside. */
export interface Network {
  resolve(name: string): Promise<string[]>;
  /** To whichever of these addresses answers first. */
  connect(addresses: string[], port: number, signal: AbortSignal): Promise<Socket>;
  ownAddresses(): string[];
}

const CONNECT_MS = 30_000;

export const realNetwork: Network = {
  resolve: async (name) => (await lookup(name, { all: true })).map(({ address }) => address),

  async connect(addresses, port, signal) {
    const checked = addresses.map((address) => ({ address, family: isIP(address) }));
    const socket = connect({
      // The name only makes Node call `lookup`, whose answer is what was checked.
      host: 'checked.invalid',
      lookup: (_name, _options, found) => process.nextTick(found, null, checked),
      autoSelectFamily: true,
      port,
      signal,
      allowHalfOpen: true,
      noDelay: true,
    });
    const timer = setTimeout(() => socket.destroy(new Error('the connection timed out')), CONNECT_MS);
    await once(socket, 'connect').finally(() => clearTimeout(timer));
    return socket;
  },

  ownAddresses: () =>
    Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address)),
};
