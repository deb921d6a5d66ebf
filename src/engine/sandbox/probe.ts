import { z } from 'zod';
import type { Target } from './egress/hosts.pure.ts';
import type { Sandbox } from './sandbox.ts';

/** Runs in guest's own Node, so the image needs no tools. */
const SOURCE = `
const { connect } = require('node:net');
module.exports = async ({ host, port, viaProxy, waitMs }) => {
  if (!host) return Object.keys(require('node:os').networkInterfaces()).filter((name) => name !== 'lo');
  const { hostname, port: proxyPort } = viaProxy ? new URL(process.env.http_proxy) : {};
  const socket = viaProxy ? connect(proxyPort, hostname) : connect(port, host);
  return new Promise((resolve) => {
    setTimeout(resolve, waitMs, false);
    socket.on('error', () => resolve(false));
    if (!viaProxy) return socket.on('connect', () => resolve(true));
    socket.on('data', (answer) => resolve(String(answer).startsWith('HTTP/1.1 200')));
    socket.write('CONNECT ' + host + ':' + port + ' HTTP/1.1\\r\\n\\r\\n');
  }).finally(() => socket.destroy());
};`;

const WAIT_MS = 3000;
const CALL_MS = 60_000;

/** Tries the network from inside a container. */
export interface Probe {
  /** Those that are up, besides loopback. */
  interfaces(): Promise<string[]>;
  reaches(target: Target, route: 'directly' | 'by proxy'): Promise<boolean>;
}

export async function probeIn(sandbox: Sandbox): Promise<Probe> {
  const worker = await sandbox.worker(SOURCE);
  return {
    interfaces: async () => z.array(z.string()).parse(await worker.call({}, CALL_MS)),
    async reaches(target, route) {
      const viaProxy = route === 'by proxy';
      return (
        (await worker.call({ ...target, viaProxy, waitMs: viaProxy ? CALL_MS : WAIT_MS }, CALL_MS)) === true
      );
    },
  };
}
