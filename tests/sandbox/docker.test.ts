import { randomUUID } from 'node:crypto';
import { createGzip } from 'node:zlib';
import { pack } from 'tar-stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { requireEngine } from '../../src/engine/sandbox/docker/engine.ts';
import { DEFAULT_IMAGE, openSandboxes, resolveSandbox } from '../../src/engine/sandbox/index.ts';
import { PROGRAM_PATH } from '../../src/engine/sandbox/program.ts';
import { SandboxFileError, SandboxLostError } from '../../src/engine/sandbox/sandbox.ts';
import { MIB } from '../../src/guest/protocol.ts';
import { containerEgress } from '../egress/container-egress.ts';
import { dockerMissing } from '../support/docker.ts';
import { describeUnless } from '../support/needs.ts';
import { conformance, out, sh, useSandboxes } from './conformance.ts';
import { containerConformance } from './container-conformance.ts';

describeUnless(dockerMissing, 'the Docker sandbox', () => {
  const open = useSandboxes('docker');

  conformance(open);
  containerConformance(open);
  describe('egress', () => containerEgress(open));

  test('runs as an ordinary user, with no capabilities and only a loopback interface', async () => {
    const sandbox = await open();
    expect(
      await out(sandbox, `id -u; ls /sys/class/net; grep -E 'CapBnd|NoNewPrivs' /proc/self/status`),
    ).toBe('1000\nlo\nCapBnd:\t0000000000000000\nNoNewPrivs:\t1\n');
    expect((await sh(sandbox, 'touch /var/tmp/a')).stderr).toContain('Read-only file system');
  });

  test('limits disk, memory and processes, and outlives reaching them', async () => {
    const sandbox = await open();
    expect((await sh(sandbox, 'fallocate -l 1100M big')).stderr).toContain('No space left');
    const hog = await sh(sandbox, `exec python3 -c "b'x' * 2_500_000_000"`);
    expect(hog).toMatchObject({ exitCode: null, timedOut: false });
    const threads =
      'import threading, time\nfor _ in range(600): threading.Thread(target=time.sleep, args=[50], daemon=True).start()';
    expect((await sh(sandbox, 'python3', threads)).stderr).toContain("can't start new thread");
    expect(await out(sandbox, 'echo alive')).toBe('alive\n');
  });

  test('returns from a command that leaves a process holding its pipes, and lets that process run on', async () => {
    const sandbox = await open();
    const background = '(until [ -e go ]; do sleep 0.02; done; echo late; touch done) &';
    expect(await out(sandbox, `${background} echo started`)).toBe('started\n');
    expect(await out(sandbox, 'touch go; until [ -e done ]; do sleep 0.02; done; echo next')).toBe('next\n');
  });

  test('gives commands streams that open by name', async () => {
    expect(await out(await open(), 'cp /dev/stdin /dev/stdout', 'through')).toBe('through');
  });

  test('keeps what a command printed before its timeout', async () => {
    const result = await (await open()).exec('echo so far; sleep 100', { timeoutMs: 1500 });
    expect(result).toMatchObject({ timedOut: true, stdout: 'so far\n' });
  });

  test('neither reads nor collects pipes and devices', async () => {
    const sandbox = await open();
    await out(sandbox, 'mkfifo pipe');
    expect((await sandbox.collect('.')).skipped).toEqual([{ path: 'pipe', reason: 'not a regular file' }]);
    for (const path of ['pipe', '/dev/zero'])
      await expect(sandbox.read(path)).rejects.toThrow(SandboxFileError);
  });

  test('is lost if the agent kills guest', async () => {
    const sandbox = await open();
    await expect(sh(sandbox, 'kill -9 $PPID; sleep 50')).rejects.toThrow(SandboxLostError);
    await expect(sandbox.changes()).rejects.toThrow(SandboxLostError);
  });

  test('unpacks a program once, for this study and later ones, and lets no sandbox change it', async () => {
    const archive = vi.fn(async () => {
      const tar = pack();
      tar.entry({ name: 'bin/greet', mode: 0o700 }, 'echo hello');
      tar.finalize();
      return tar.pipe(createGzip());
    });
    const program = { id: randomUUID(), archive };
    const { docker } = await requireEngine();
    onTestFinished(() => docker.getVolume(`tackroom-program-${program.id}`).remove());

    const pin = await resolveSandbox({ type: 'docker', image: DEFAULT_IMAGE }, () => {});
    for (const owner of [randomUUID(), randomUUID()]) {
      const provider = await openSandboxes(pin, { owner, warm: 0, program });
      const result = await sh(await provider.open(), `cd ${PROGRAM_PATH}/bin; ./greet; rm greet`);
      await provider.close();
      expect(result).toMatchObject({ stdout: 'hello\n', stderr: expect.stringContaining('Read-only') });
    }
    expect(archive).toHaveBeenCalledTimes(1);
  });

  test('stages a large set once, where other sandboxes cannot find it', async () => {
    const load = vi.fn(() => new Map([['large-input', { bytes: Buffer.alloc(9 * MIB) }]]));
    const staged = { id: randomUUID(), folder: 'inputs', bytes: 9 * MIB, load };
    for (const sandbox of await Promise.all([open({ staged }), open({ staged })])) {
      expect(await out(sandbox, 'stat -c "%F %s %u" inputs/*')).toBe(`regular file ${9 * MIB} 1000\n`);
    }
    expect(load).toHaveBeenCalledTimes(1);
    expect((await sh(await open(), 'find /.tackroom -name large-input')).stdout).toBe('');
  });
});
