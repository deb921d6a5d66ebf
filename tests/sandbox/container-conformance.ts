import { createHash, randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import type { Duplex } from 'node:stream';
import { expect, test } from 'vitest';
import { LIMITS, LISTEN_HOST, MIB } from '../../src/guest/protocol.ts';
import { out, PATIENT, type Open } from './conformance.ts';

/** What a container must do besides, wherever it runs. */
export function containerConformance(open: Open) {
  test('streams the output of a command that is still running, until it is stopped', async () => {
    const stop = new AbortController();
    const result = await (
      await open()
    ).exec('echo ready; sleep 100', {
      timeoutMs: PATIENT,
      signal: stop.signal,
      onOutput: () => stop.abort(),
    });
    expect(result).toMatchObject({ exitCode: null, timedOut: false, stdout: 'ready\n' });
  });

  test('carries connections to a server on the host, both ways and several at once', async () => {
    const sandbox = await open();
    const server = createServer((request, response) => request.pipe(response));
    const port = await sandbox.listen((connection) => server.emit('connection', connection));
    const bytes = randomBytes(3 * MIB);
    await sandbox.write(new Map([['sent', { bytes }]]));
    const echo = `curl -sS --noproxy '*' -T sent http://${LISTEN_HOST}:${port}/ | sha1sum`;
    expect(await out(sandbox, `for n in 1 2 3; do ${echo} & done; wait`)).toBe(
      `${createHash('sha1').update(bytes).digest('hex')}  -\n`.repeat(3),
    );
  });

  test('closes connections past the limit, and the rest when the sandbox closes', async () => {
    const sandbox = await open();
    const connections: Duplex[] = [];
    const port = await sandbox.listen((connection) => connections.push(connection));
    const script = `import socket
held = [socket.create_connection(('${LISTEN_HOST}', ${port})) for _ in range(${LIMITS.connections + 1})]
print(held[-1].recv(1))`;
    expect(await out(sandbox, 'python3', script)).toBe("b''\n");
    expect(connections).toHaveLength(LIMITS.connections);
    await sandbox.close();
    expect(connections.filter((connection) => !connection.destroyed)).toEqual([]);
  });
}
