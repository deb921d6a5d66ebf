import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { Gate } from '../../src/engine/sandbox/egress/gate.ts';
import { realNetwork } from '../../src/engine/sandbox/egress/network.ts';
import { type EgressSettings, policyOf } from '../../src/engine/sandbox/egress/policy.pure.ts';
import { EgressProxy } from '../../src/engine/sandbox/egress/proxy.ts';
import type { Sandbox } from '../../src/engine/sandbox/sandbox.ts';
import { type Open, out, sh } from '../sandbox/conformance.ts';
import { listening, site } from './support.ts';

/** The policies, as real programs in a container meet them. */
export function containerEgress(open: Open) {
  async function under(settings: EgressSettings, opened?: Sandbox) {
    const sandbox = opened ?? (await open());
    const proxy = new EgressProxy(new Gate(policyOf(settings), realNetwork, () => false), () => () => {});
    onTestFinished(() => proxy.close());
    await proxy.attach(sandbox);
    return sandbox;
  }

  test.each([
    [{}, 'blocks all network access'],
    [{ deny: [] }, 'loopback, private or link-local'],
  ])('under %j, a server of the host is out of reach', async (settings, reason) => {
    const server = await site('secret');
    expect(await out(await under(settings), `curl -s --noproxy '' ${server.url}`)).toContain(reason);
    expect(server.sockets).toEqual([]);
  });

  test('allow reaches what is listed, and not what that redirects to', async () => {
    const unlisted = await site('secret');
    const listed = await site(({ url }, response) =>
      url === '/away' ? response.writeHead(302, { Location: unlisted.url }).end() : response.end('hello'),
    );
    const sandbox = await under({ allow: [listed.authority] });
    const python = `python3 -c "import urllib.request as r; print(r.urlopen('${listed.url}').read())"`;
    expect(await out(sandbox, `curl -s ${listed.url}; ${python}`)).toBe("hellob'hello'\n");
    for (const url of [unlisted.url, `${listed.url}/away`])
      expect(await out(sandbox, `curl -sL ${url}`)).toContain('not on the allow list');
    expect(unlisted.sockets).toEqual([]);
  });

  test('HTTPS passes untouched, unless its handshake names another host', async () => {
    const sandbox = await open();
    await sh(
      sandbox,
      'openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1',
    );
    const [key, cert] = [await out(sandbox, 'cat key'), await out(sandbox, 'cat cert')];
    const server = await listening(createServer({ key, cert }, (_, response) => response.end('hello')));
    await under({ allow: [server.authority] }, sandbox);

    expect(await out(sandbox, `curl -s --cacert cert https://${server.authority}`)).toBe('hello');
    const other = await sh(
      sandbox,
      `curl -sk --connect-to ::${server.authority} --noproxy '' https://other.test`,
    );
    expect(other).toMatchObject({ stdout: '', exitCode: 35 });
    expect(server.sockets[1]?.bytesRead).toBe(0);
  });

  test('a direct socket and a DNS query reach nothing, even of what is listed', async () => {
    const server = await site('hello');
    const dns = createSocket('udp4').bind(0, '127.0.0.1');
    onTestFinished(() => void dns.close());
    await once(dns, 'listening');
    const queries: Buffer[] = [];
    dns.on('message', (query) => queries.push(query));
    const resolver = `127.0.0.1:${dns.address().port}`;

    const sandbox = await under({ allow: [server.authority, resolver] });
    expect((await sh(sandbox, `curl -s --noproxy '*' ${server.url}`)).exitCode).toBe(7);
    const query = `dns.setServers(['${resolver}']); dns.resolve4('leak.test', (error) => console.log(error.code))`;
    expect(await out(sandbox, `node -e "${query}"`)).toBe('ECONNREFUSED\n');
    expect([server.sockets, queries]).toEqual([[], []]);
  });

  test("the agent's own server on localhost is reached without the proxy", async () => {
    const script = `import http.server as h, socketserver, subprocess, threading
server = socketserver.TCPServer(('127.0.0.1', 0), h.SimpleHTTPRequestHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
subprocess.run(['curl', '-s', f'http://127.0.0.1:{server.server_address[1]}/page'])`;
    expect((await sh(await under({}), 'echo mine > page; python3', script)).stdout).toBe('mine\n');
  });
}
