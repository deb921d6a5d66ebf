import fc from 'fast-check';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { connect as connectTls } from 'node:tls';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readOpening } from '../../src/engine/sandbox/egress/client-hello.ts';
import { Gate } from '../../src/engine/sandbox/egress/gate.ts';
import { policyOf } from '../../src/engine/sandbox/egress/policy.pure.ts';
import { EgressProxy, MAX_REQUESTS } from '../../src/engine/sandbox/egress/proxy.ts';
import {
  type ProxyOutcome,
  type ProxyRequest,
  REFUSALS,
} from '../../src/engine/sandbox/egress/request.pure.ts';
import { listening, pretendNetwork, PUBLIC, site } from './support.ts';

/** A proxy that allows a.example, for which the loopback server at `port` stands in. */
async function proxyTo(port?: number) {
  const network = pretendNetwork({}, port);
  const log: (ProxyRequest & Partial<ProxyOutcome>)[] = [];
  const gate = new Gate(policyOf({ allow: ['a.example', PUBLIC] }), network, () => false);
  const proxy = new EgressProxy(gate, (request) => {
    const entry = { ...request };
    log.push(entry);
    return (outcome) => Object.assign(entry, outcome);
  });
  const front = await listening(createServer({ allowHalfOpen: true }, (socket) => proxy.accept(socket)));
  onTestFinished(() => proxy.close());

  const send = (bytes: string | Buffer) => {
    const socket = connect(front.port, '127.0.0.1').on('error', () => {});
    socket.write(bytes);
    return socket;
  };
  return { proxy, network, log, send, ask: (bytes: string) => text(send(bytes)) };
}

const get = (url: string, headers = 'Connection: close\r\n') => `GET ${url} HTTP/1.1\r\n${headers}\r\n`;
const connectTo = (authority: string) => `CONNECT ${authority} HTTP/1.1\r\n\r\n`;

/** The first bytes that Node's own TLS client sends. */
function helloFor(servername: string) {
  return new Promise<Buffer>((write) => connectTls({ servername, socket: new Duplex({ read() {}, write }) }));
}

function inRecords(hello: Buffer, size: number) {
  const records = [];
  for (let at = 5; at < hello.length; at += size) {
    const part = hello.subarray(at, at + size);
    records.push(Buffer.from([22, 3, 1, part.length >> 8, part.length & 255]), part);
  }
  return Buffer.concat(records);
}

describe('plain HTTP', () => {
  test('reaches the host that was checked, whatever Host says, and is logged with its bytes', async () => {
    const origin = await site(async (request, response) =>
      response.end(JSON.stringify([request.url, request.headers, await text(request)])),
    );
    const { ask, log, proxy } = await proxyTo(origin.port);
    const answer = await ask(
      'POST http://A.example/x?y HTTP/1.1\r\nHost: b.example\r\nProxy-Authorization: z\r\n' +
        'Connection: close\r\nContent-Length: 4\r\n\r\nbody',
    );
    expect(answer).toContain(
      '["/x?y",{"host":"a.example","content-length":"4","connection":"close"},"body"]',
    );
    await proxy.close();
    const { bytesRead: sent, bytesWritten: received } = origin.sockets[0]!;
    expect(log).toMatchObject([
      { method: 'POST', host: 'a.example', port: 80, path: '/x?y', verdict: 'allowed', sent, received },
    ]);
  });

  test('is judged request by request on a connection that is kept alive', async () => {
    const { ask, log } = await proxyTo((await site('hello')).port);
    const answer = await ask(get('http://a.example/', '') + get('http://a.example@b.example/'));
    expect(answer).toMatch(/200 OK.*hello.*403 Forbidden.*not on the allow list/s);
    expect(log).toMatchObject([{ verdict: 'allowed' }, { host: 'b.example', verdict: 'refused' }]);
  });

  test('outlives a host that answers nonsense', async () => {
    const origin = await listening(createServer((socket) => socket.end('HTTP/1.1 099 \0\r\n\r\n')));
    const { send, ask } = await proxyTo(origin.port);
    await once(send(get('http://a.example/')).resume(), 'close');
    expect(await ask(get('http://b.example/'))).toContain('403');
  });
});

describe('a tunnel', () => {
  async function tunnelTo(authority: string, opening: Buffer) {
    const origin = await listening(createServer((socket) => socket.pipe(socket)));
    const { send, log, proxy } = await proxyTo(origin.port);
    await once(
      send(Buffer.concat([Buffer.from(connectTo(authority)), opening]))
        .end()
        .resume(),
      'close',
    );
    await proxy.close();
    return { ...log[0], arrived: origin.sockets[0]?.bytesRead ?? 0 };
  }

  test.each([
    ['a.example:443', 'A.example'],
    [`${PUBLIC}:443`, ''],
  ])('to %s carries a handshake for %j', async (authority, name) => {
    const hello = await helloFor(name);
    const { length } = hello;
    expect(await tunnelTo(authority, hello)).toMatchObject({
      verdict: 'allowed',
      sent: length,
      received: length,
    });
  });

  test.each([
    ['a.example:443', 'b.example'],
    ['a.example:443', ''],
    [`${PUBLIC}:443`, 'b.example'],
  ])('to %s is cut at a handshake for %j, before a byte of it arrives', async (authority, name) => {
    const outcome = await tunnelTo(authority, inRecords(await helloFor(name), 100));
    expect(outcome).toMatchObject({ verdict: 'refused', reason: REFUSALS.sni, arrived: 0 });
  });

  test('lets a host speak first, and is cut and logged when the proxy closes', async () => {
    const origin = await listening(createServer((socket) => socket.write('220 ready')));
    const { send, log, proxy } = await proxyTo(origin.port);
    let heard = '';
    const client = send(connectTo('a.example:25')).on('data', (chunk) => (heard += chunk));
    await vi.waitUntil(() => heard.endsWith('220 ready'), 30_000);
    await Promise.all([proxy.close(), once(client, 'close')]);
    expect(log).toMatchObject([{ method: 'CONNECT', port: 25, verdict: 'allowed', received: 9 }]);
  });
});

describe('a handshake', () => {
  test('gives its name however it is cut into records, and not before it is whole', async () => {
    const hello = await helloFor('a.example');
    fc.assert(
      fc.property(fc.integer({ min: 40, max: 2000 }), fc.nat(), (size, cut) => {
        const records = inRecords(hello, size);
        expect(readOpening(records)).toEqual({ serverNames: ['a.example'] });
        expect(readOpening(records.subarray(0, cut % records.length))).toBe('incomplete');
      }),
    );
  });

  test('is malformed after another kind of record, or with a length that runs over', async () => {
    const hello = await helloFor('a.example');
    expect(readOpening(Buffer.concat([Buffer.from([21, 3, 1, 0, 2, 1, 90]), hello]))).toBe('malformed');
    hello.writeUInt16BE(999, hello.indexOf('a.example') - 2);
    expect(readOpening(hello)).toBe('malformed');
  });
});

test.each([
  get('/no-host'),
  get('ftp://a.example/'),
  connectTo('a.example'),
  connectTo('a.example:0'),
  'nonsense\r\n\r\n',
])('%j is refused and logged', async (request) => {
  const { ask, log, network } = await proxyTo();
  expect(await ask(request)).toContain(REFUSALS.malformed);
  expect(log).toMatchObject([{ verdict: 'refused' }]);
  expect(network.resolve).not.toHaveBeenCalled();
});

test('a host that cannot be found, or not in time, is a failure and no refusal', async () => {
  const { ask, send, log, network, proxy } = await proxyTo();
  network.resolve.mockRejectedValueOnce(Object.assign(new Error(), { code: 'ENOTFOUND' }));
  expect(await ask(connectTo('a.example:443'))).toMatch(/502.*ENOTFOUND/s);

  network.resolve.mockReturnValueOnce(new Promise(() => {}));
  send(connectTo('a.example:443'));
  await vi.waitUntil(() => log.length === 2, 30_000);
  await proxy.close();
  expect(log).toMatchObject([{ verdict: 'failed' }, { verdict: 'failed' }]);
});

test('a flood of requests is refused, and the log stays within its limit', async () => {
  const { ask, log } = await proxyTo();
  const answer = await ask(get('http://b.example/', '').repeat(MAX_REQUESTS + 50) + get('http://a.example/'));
  expect(answer).not.toContain('200 OK');
  expect(log).toHaveLength(MAX_REQUESTS + 1);
  expect(log.at(-1)).toMatchObject({ reason: REFUSALS.limit });
});
