import { randomUUID } from 'node:crypto';
import { chmodSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { createServer } from 'node:tls';
import { afterEach, expect, test, vi } from 'vitest';
import { DEFAULT_IMAGE, findEngine, openSandboxes, resolveSandbox } from '../../src/engine/sandbox/index.ts';
import { MIB } from '../../src/guest/protocol.ts';
import { splice } from '../../src/guest/tunnels.ts';
import { listening } from '../egress/support.ts';
import { containersOf, dockerMissing } from '../support/docker.ts';
import { describeUnless } from '../support/needs.ts';
import { tempDir } from '../support/temp.ts';
import { out } from './conformance.ts';

const socketPath = dockerMissing ? undefined : /^unix:\/\/(.+)/.exec((await findEngine())!.endpoint)?.[1];

afterEach(() => vi.unstubAllEnvs());

/** Runs a command in a sandbox of whichever engine the environment names, and checks that none is left. */
async function run(command: string) {
  const owner = randomUUID();
  const pin = await resolveSandbox({ type: 'docker', image: DEFAULT_IMAGE }, () => {});
  const sandboxes = await openSandboxes(pin, { owner, warm: 0 });
  try {
    const sandbox = await sandboxes.open();
    await sandbox.write(new Map([['large', { bytes: Buffer.alloc(3 * MIB) }]]));
    expect(await sandbox.read('large')).toHaveLength(3 * MIB);
    return await out(sandbox, command);
  } finally {
    await sandboxes.close();
    expect(await containersOf(owner)).toEqual([]);
  }
}

async function standInForSsh(script: string) {
  const { port } = await listening(createServer());
  const bin = tempDir({ ssh: `#!/bin/sh\n${script}` });
  chmodSync(join(bin, 'ssh'), 0o755);
  vi.stubEnv('PATH', bin + delimiter + process.env.PATH);
  vi.stubEnv('DOCKER_HOST', `ssh://me@127.0.0.1:${port}`);
  return { bin, port };
}

describeUnless(
  dockerMissing ?? (socketPath ? undefined : 'the engine has no Unix socket'),
  'a remote engine',
  () => {
    test('is used over TLS, with the certificates in the configuration folder', async () => {
      const pem = await run(
        'openssl req -x509 -newkey ed25519 -nodes -keyout - -subj /CN=test -addext subjectAltName=IP:127.0.0.1 2>/dev/null',
      );
      const options = { ca: pem, cert: pem, key: pem, requestCert: true, allowHalfOpen: true };
      const { authority } = await listening(
        createServer(options, (client) => {
          const engine = connect({ path: socketPath!, allowHalfOpen: true });
          splice(client, engine);
          splice(engine, client);
        }),
      );
      vi.stubEnv('DOCKER_HOST', `tcp://${authority}`);
      vi.stubEnv('DOCKER_TLS_VERIFY', 'true');
      vi.stubEnv('DOCKER_CONFIG', tempDir({ 'ca.pem': pem, 'cert.pem': pem, 'key.pem': pem }));
      expect(await run('echo hello')).toBe('hello\n');

      vi.stubEnv('DOCKER_CONFIG', tempDir());
      await expect(findEngine()).rejects.toThrow('ca.pem');
    });

    test("is used through the system's ssh", async () => {
      const relay = `const s = net.connect(process.argv[1]); process.stdin.pipe(s).on("close", () => process.stdin.destroy()).pipe(process.stdout)`;
      const { bin, port } = await standInForSsh(
        `echo "$@" > "$0.args"; exec '${process.execPath}' -e '${relay}' '${socketPath}'`,
      );
      expect(await run('echo hello')).toBe('hello\n');
      expect(readFileSync(join(bin, 'ssh.args'), 'utf8')).toContain(
        `-l me -p ${port} -- 127.0.0.1 docker system dial-stdio`,
      );
    });

    test('that ssh cannot reach is refused in the words of ssh', async () => {
      await standInForSsh('echo Host key verification failed. >&2; exit 255');
      await expect(findEngine()).rejects.toThrow(/DOCKER_HOST points to ssh.*Host key verification failed/);
    });
  },
);
