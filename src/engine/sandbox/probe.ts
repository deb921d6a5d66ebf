import { z } from 'zod';
import type { Target } from './egress/hosts.pure.ts';
import type { Arch } from './program.ts';
import type { Sandbox } from './sandbox.ts';

/** Runs in guest's own Node, so the image needs no tools. */
const SOURCE = `
const { connect, createServer } = require('node:net');
const up = Object.entries(require('node:os').networkInterfaces()).filter(([name]) => name !== 'lo');
const operations = {
  look: () => ({ arch: process.arch, interfaces: up.map(([name]) => name) }),
  serve: () => new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.listen(0, () => resolve({ host: up[0][1][0].address, port: server.address().port }));
  }),
  reach({ host, port, viaProxy, waitMs }) {
    const proxy = viaProxy && new URL(process.env.http_proxy);
    const socket = proxy ? connect(proxy.port, proxy.hostname) : connect(port, host);
    return new Promise((resolve) => {
      setTimeout(resolve, waitMs, false);
      socket.on('error', () => resolve(false));
      if (!proxy) return socket.on('connect', () => resolve(true));
      socket.on('data', (answer) => resolve(String(answer).startsWith('HTTP/1.1 200')));
      socket.write('CONNECT ' + host + ':' + port + ' HTTP/1.1\\r\\n\\r\\n');
    }).finally(() => socket.destroy());
  },
};
module.exports = async (message) => operations[message.op](message);`;

/** A firewall may drop a connection without a word. */
const SILENCE_MS = 3000;
const CALL_MS = 60_000;

const lookSchema = z.object({ arch: z.enum(['x64', 'arm64']).catch('x64'), interfaces: z.array(z.string()) });
const targetSchema = z.object({ host: z.string(), port: z.int() });

/** The network, as seen from inside a container. */
export interface Probe {
  arch: Arch;
  /** Those that are up, besides loopback. */
  interfaces: string[];
  /** Listens on the first of them, as a canary. */
  serve(): Promise<Target>;
  reaches(target: Target, route: 'directly' | 'by proxy'): Promise<boolean>;
}

export async function probeIn(sandbox: Sandbox): Promise<Probe> {
  const worker = await sandbox.worker(SOURCE);
  return {
    ...lookSchema.parse(await worker.call({ op: 'look' }, CALL_MS)),
    serve: async () => targetSchema.parse(await worker.call({ op: 'serve' }, CALL_MS)),
    async reaches(target, route) {
      const viaProxy = route === 'by proxy';
      const waitMs = viaProxy ? CALL_MS : SILENCE_MS;
      return (await worker.call({ op: 'reach', ...target, viaProxy, waitMs }, CALL_MS)) === true;
    },
  };
}
