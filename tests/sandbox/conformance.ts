import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { textFiles, textOf } from '../../src/engine/files.ts';
import { openSandboxes, resolveSandbox, type SandboxSettings } from '../../src/engine/sandbox/index.ts';
import {
  SandboxFileError,
  SandboxLostError,
  WorkerError,
  type Sandbox,
  type SandboxProvider,
  type SandboxRequest,
} from '../../src/engine/sandbox/sandbox.ts';
import { kubernetesSchema } from '../../src/engine/sandbox/settings.pure.ts';
import { LIMITS, MIB } from '../../src/guest/protocol.ts';
import { tempDir } from '../support/temp.ts';

export const PATIENT = 60_000;

export const sh = (sandbox: Sandbox, command: string, stdin?: string) =>
  sandbox.exec(command, { timeoutMs: PATIENT, stdin });

/** What a command printed, given that it succeeded. */
export async function out(sandbox: Sandbox, command: string, stdin?: string) {
  const result = await sh(sandbox, command, stdin);
  expect(result).toMatchObject({ exitCode: 0, stderr: '' });
  return result.stdout;
}

/** Opens a provider for the enclosing suite. The function returned opens a sandbox for the current test. */
export function useSandboxes(type: SandboxSettings['type'], image = 'tackroom-sandbox', warm = 1) {
  let provider: SandboxProvider;
  beforeAll(async () => {
    vi.stubEnv('HOST_SECRET', 'only-on-the-host');
    const pin = await resolveSandbox(
      { type, image, kubernetes: kubernetesSchema.parse({ pullPolicy: 'Never' }) },
      () => {},
    );
    provider = await openSandboxes(pin, { owner: randomUUID(), warm });
  });
  afterAll(() => provider.close());

  return async (request?: SandboxRequest) => {
    const sandbox = await provider.open(request);
    onTestFinished(() => sandbox.close());
    return sandbox;
  };
}

export type Open = ReturnType<typeof useSandboxes>;

/** What every sandbox must do. */
export function conformance(open: Open) {
  describe('commands', () => commands(open));
  describe('files', () => files(open));
  describe('Python', () => python(open));
  describe('workers', () => workers(open));
  describe('isolation', () => isolation(open));
}

function commands(open: Open) {
  test('take variables of their own, and hand over their output in pieces', async () => {
    const sandbox = await open();
    const seen = { stdout: '', stderr: '' };
    await sandbox.exec('echo "$GREETING"; echo aside >&2', {
      timeoutMs: PATIENT,
      env: { GREETING: `it's $HOME` },
      onOutput: (stream, chunk) => (seen[stream] += chunk.toString()),
    });
    expect(seen).toEqual({ stdout: `it's $HOME\n`, stderr: 'aside\n' });
    expect(await out(sandbox, 'echo "[$GREETING]"')).toBe('[]\n');
  });

  test('each starts afresh in an empty /workspace, and reports its streams and exit code', async () => {
    const sandbox = await open();
    expect(await sh(sandbox, 'pwd; ls -A; cd /tmp; export A=1; echo né >/dev/stderr; exit 7')).toEqual({
      exitCode: 7,
      timedOut: false,
      stdout: '/workspace\n',
      stderr: 'né\n',
    });
    expect(await out(sandbox, 'echo "$PWD[$A]"; echo gone >/dev/null; cat - /dev/null')).toBe(
      '/workspace[]\n',
    );
    expect(await out(sandbox, 'cat', '日本\r\n')).toBe('日本\r\n');
    expect((await sh(sandbox, 'no-such-program')).exitCode).toBe(127);
    expect((await sh(sandbox, 'if')).exitCode).toBe(2);
  });

  test('a long here-document arrives whole, indentation and all', async () => {
    const sandbox = await open();
    const text = '    indented $line\n'.repeat(20_000);
    await out(sandbox, `cat > long <<'END'\n${text}END`);
    expect(textOf(await sandbox.read('long'))).toBe(text);
  });

  test('several run at once without mixing their output', async () => {
    const sandbox = await open();
    const words = Array.from({ length: 12 }, (_, index) => `word${index}`);
    expect(
      await Promise.all(words.map((word) => out(sandbox, `sleep 0.0${word.at(-1)}; printf ${word}`))),
    ).toEqual(words);
  });

  test('big output keeps its start and end, and says what was cut', async () => {
    const sandbox = await open();
    const stdout = await out(sandbox, `python3 -c "print('start' + 'x' * 9_000_000 + 'end', end='')"`);
    expect(stdout).toMatch(/^startx+\n\[7951432 of 9000008 bytes cut\]\nx+end$/);
  });

  test.each([
    ['a sleep', 'sleep 100'],
    ['a busy shell', 'while :; do :; done'],
    ['a busy Python', 'python3 -c "while True: pass"'],
  ])('a timeout ends %s and leaves the files usable', async (_, command) => {
    const sandbox = await open();
    await out(sandbox, 'echo kept > before');
    expect(await sandbox.exec(command, { timeoutMs: 200 })).toMatchObject({ exitCode: null, timedOut: true });
    expect(await out(sandbox, 'cat before')).toBe('kept\n');
  });

  test('a timeout kills the children too', async () => {
    const sandbox = await open();
    const child = '(while :; do echo x >> beats; sleep 0.02; done) & sleep 100';
    expect((await sandbox.exec(`touch beats; ${child}`, { timeoutMs: 500 })).timedOut).toBe(true);
    await sandbox.changes();
    await out(sandbox, 'sleep 0.2');
    expect(await sandbox.changes()).toEqual([]);
  });

  test('an abort ends the command, and is no timeout', async () => {
    const sandbox = await open();
    const signal = AbortSignal.timeout(100);
    for (const command of ['sleep 100; touch late', 'touch late']) {
      const result = await sandbox.exec(command, { timeoutMs: PATIENT, signal });
      expect(result).toMatchObject({ exitCode: null, timedOut: false });
    }
    expect(await out(sandbox, 'ls')).toBe('');
  });

  test('grep searches text files and leaves binary ones out', async () => {
    const sandbox = await open();
    await sandbox.write(
      textFiles(Object.entries({ 'a/é b.txt': 'no\n-12 é\n', '.hidden': '-3 é', blob: '\0\n-4 é' })),
    );
    expect(await out(sandbox, String.raw`grep -rnP -e '\b\d{2}\s' . || [ $? = 1 ]`)).toBe(
      './a/é b.txt:2:-12 é\n',
    );
    expect(await out(sandbox, 'grep -rl --exclude-dir a --exclude=blob é')).toBe('.hidden\n');
    const lines = (await out(sandbox, `grep -rnIE -e '-[0-9]+ (é|x)' -- .`)).trim().split('\n');
    expect(lines.sort()).toEqual(['./.hidden:1:-3 é', './a/é b.txt:2:-12 é']);
  });

  test('closing fails what is under way, and is safe to repeat', async () => {
    const sandbox = await open();
    const running = expect(sh(sandbox, 'sleep 100')).rejects.toThrow(SandboxLostError);
    await Promise.all([sandbox.close(), sandbox.close(), running]);
    await expect(sandbox.read('a')).rejects.toThrow(SandboxLostError);
  });
}

function files(open: Open) {
  test('any bytes under any name come back the same', async () => {
    const sandbox = await open();
    const names = [
      'a b/c d.txt',
      '日本語/ü😀',
      '-rf',
      `q'"$(x)*`,
      '.dot/.file',
      '__proto__',
      'x'.repeat(200),
    ];
    const sent = new Map([
      ...names.map((name) => [name, { bytes: randomBytes(999) }] as const),
      ['empty', { bytes: Buffer.alloc(0) }],
    ]);
    await sandbox.write(sent);
    expect(await sandbox.collect('.')).toEqual({ files: sent, skipped: [] });

    const big = randomBytes(9 * MIB);
    await sandbox.write(new Map([['/tmp/big', { bytes: big }]]));
    await out(sandbox, 'cp /tmp/big big');
    expect(big.equals(await sandbox.read('/workspace/big'))).toBe(true);
  });

  test('the executable bit goes in, comes out and survives a rewrite', async () => {
    const sandbox = await open();
    await sandbox.write(
      new Map([['bin/run', { bytes: Buffer.from('#!/bin/sh\necho one'), executable: true }]]),
    );
    await sandbox.write(textFiles([['bin/run', '#!/bin/sh\necho two']]));
    expect(await out(sandbox, 'bin/run; touch bin/made bin/plain; chmod +x bin/made')).toBe('two\n');
    const { files } = await sandbox.collect('bin');
    expect([...files].filter(([, file]) => file.executable).map(([path]) => path)).toEqual(['made', 'run']);
  });

  test('failures name the path and the reason', async () => {
    const sandbox = await open();
    await out(
      sandbox,
      `mkdir folder; touch file; python3 -c "open('huge', 'wb').truncate(${LIMITS.fileBytes + 1})"`,
    );
    const failure = (message: string) => new SandboxFileError(message);
    await expect(sandbox.read('absent')).rejects.toEqual(
      failure('Cannot read absent: no such file or directory'),
    );
    await expect(sandbox.read('folder')).rejects.toEqual(failure('Cannot read folder: it is a folder'));
    await expect(sandbox.read('huge')).rejects.toThrow('larger than the limit of 64 MiB');
    await expect(sandbox.write(textFiles([['folder', '']]))).rejects.toThrow(
      'Cannot write folder: it is a folder',
    );
    await expect(sandbox.write(textFiles([['file/below', '']]))).rejects.toThrow(SandboxFileError);
    expect((await sandbox.collect('.')).skipped).toEqual([
      { path: 'huge', reason: 'larger than the limit of 64 MiB' },
    ]);
  });

  test('collecting follows no link, and skips names that are unsafe on some platform', async () => {
    const sandbox = await open();
    await out(
      sandbox,
      `mkdir output; echo s > secret; ln -s output alias; cd output; echo ok > ok
       ln -s ../secret file-link; ln -s /tmp folder-link; touch '..\\up' $'two\\nlines'`,
    );
    const { files, skipped } = await sandbox.collect('output');
    expect([...files.keys()]).toEqual(['ok']);
    expect(skipped).toEqual([
      { path: '..\\up', reason: 'an unsafe name' },
      { path: 'file-link', reason: 'a symbolic link' },
      { path: 'folder-link', reason: 'a symbolic link' },
      { path: 'two\nlines', reason: 'an unsafe name' },
    ]);
    expect((await sandbox.collect('alias')).files.size).toBe(0);
    expect(await sandbox.collect('absent')).toEqual({ files: new Map(), skipped: [] });
  });

  test('changes are those of contents, since the last call', async () => {
    const sandbox = await open();
    await out(sandbox, 'for name in edited gone rewritten; do echo a > $name; done');
    expect(await sandbox.changes()).toEqual([]);
    await out(sandbox, 'echo b > edited; rm gone; echo a > rewritten; mkdir d; touch d/new /tmp/outside');
    expect(await sandbox.changes()).toEqual([
      { path: 'd/new', change: 'added' },
      { path: 'edited', change: 'modified' },
      { path: 'gone', change: 'removed' },
    ]);
    expect(await sandbox.changes()).toEqual([]);
  });

  test.each([10, 9 * MIB])("staged files of %i bytes are each sandbox's own", async (size) => {
    const bytes = randomBytes(size);
    const load = () => new Map([['d/data', { bytes, executable: true }]]);
    const staged = { id: randomUUID(), folder: "the user's inputs", bytes: size, load };
    const first = await open({ staged });
    await out(first, 'echo changed > the*/d/data');

    const { files } = await (await open({ staged })).collect(staged.folder);
    expect([...files.keys()]).toEqual(['d/data']);
    expect(bytes.equals(files.get('d/data')!.bytes)).toBe(true);
    expect(files.get('d/data')!.executable).toBe(true);
  });
}

function python(open: Open) {
  test('a script has its arguments, input, siblings, files and exit code', async () => {
    const sandbox = await open();
    const script = `#!/usr/bin/env python3
import os, pathlib, sys
import sibling
print(sibling.TEXT, sys.argv[1:], sys.stdin.read(), os.environ['MODE'], pathlib.Path(__file__).name, end='')
os.makedirs('/workspace/output')
pathlib.Path('output/é').write_text(open('/workspace/input').read().upper())
os.rename('/workspace/input', 'moved')
print('warned', file=sys.stderr)
sys.exit(3)`;
    await sandbox.write(
      textFiles(Object.entries({ 's/run.py': script, 's/sibling.py': 'TEXT = """a\nb"""', input: 'ü' })),
    );
    expect(await sh(sandbox, 'chmod +x s/run.py; MODE=m s/run.py -x "é b"', 'in é')).toEqual({
      exitCode: 3,
      timedOut: false,
      stdout: "a\nb ['-x', 'é b'] in é m run.py",
      stderr: 'warned\n',
    });
    expect(await out(sandbox, 'cat output/é moved; ls')).toBe('Üümoved\noutput\ns\n');
  });

  test('it works from a here-document, as a module and in a pipe, and a traceback names the line', async () => {
    const sandbox = await open();
    const program =
      'import csv, decimal, json, statistics\nprint(json.dumps({"a": str(decimal.Decimal("0.1") * 3)}))';
    expect(await out(sandbox, `python - <<'END' | python3 -m json.tool --compact\n${program}\nEND`)).toBe(
      '{"a":"0.3"}\n',
    );
    expect((await sh(sandbox, `python3 -I -c "raise SystemExit('é')" 2>&1`)).stdout).toBe('é\n');
    await out(sandbox, `python3 -c "import sys; sys.stdout.buffer.write(bytes([255, 0]))" > raw`);
    expect([...(await sandbox.read('raw'))]).toEqual([255, 0]);
    const { exitCode, stderr } = await sh(sandbox, `printf '\\n1/0' > bad.py; python3 bad.py`);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/bad\.py", line 2.*ZeroDivisionError/s);
  });
}

function workers(open: Open) {
  test('keep their state, take calls in turn, and may print or throw', async () => {
    const worker = await (
      await open()
    ).worker(`
      let count = 0;
      module.exports = async (message) => {
        console.log('noise'); console.error('noise'); process.stdout.write('noise');
        await new Promise((resolve) => setTimeout(resolve, 5));
        if (message === 'throw') throw new Error('refused');
        if (message !== 'nothing') return [++count, message];
      };`);
    const message = { text: 'é😀\0', list: [null] };
    expect(await Promise.all([worker.call(message, PATIENT), worker.call(0, PATIENT)])).toEqual([
      [1, message],
      [2, 0],
    ]);
    await expect(worker.call('throw', PATIENT)).rejects.toEqual(new WorkerError('refused'));
    expect(await worker.call('nothing', PATIENT)).toBeNull();
    expect(await worker.call('', PATIENT)).toEqual([3, '']);
  });

  test("reach the sandbox's files and shell", async () => {
    const sandbox = await open();
    const worker = await sandbox.worker(`
      const fs = require('node:fs'), promises = require('fs/promises'), path = require('node:path');
      const { execSync } = require('node:child_process');
      const failure = (act) => { try { act(); } catch (error) { return error.code ?? error.status; } };
      module.exports = async () => {
        fs.mkdirSync('a/b', { recursive: true });
        fs.writeFileSync(path.join(process.cwd(), 'a', 'log.txt'), 'é');
        fs.appendFileSync('a/log.txt', '1');
        await promises.appendFile('a/log.txt', '2');
        return [
          fs.readFileSync('a/log.txt', 'utf8'), await promises.readdir('a'), fs.existsSync('absent'),
          fs.statSync('a/log.txt').size, fs.statSync('a').isDirectory(), path.extname(path.resolve('x.md')),
          execSync('cat log.txt -', { cwd: 'a', input: '3' }).toString(), process.env.HOME,
          failure(() => fs.readFileSync('absent')), failure(() => execSync('exit 4')),
        ];
      };`);
    const expected = ['é12', ['b', 'log.txt'], false, 4, true, '.md', 'é123', '/tmp', 'ENOENT', 4];
    expect(await worker.call(null, PATIENT)).toEqual(expected);
    expect(textOf(await sandbox.read('a/log.txt'))).toBe('é12');
  });

  test('that do not load are refused', async () => {
    const sandbox = await open();
    await expect(sandbox.worker('module.exports = (')).rejects.toThrow(WorkerError);
    await expect(sandbox.worker('module.exports = 1')).rejects.toThrow('must export a function');
    await expect(sandbox.worker('require("no-such-module")')).rejects.toThrow(/module .no-such-module/);
  });

  test.each([
    ['loop', 'for (;;);', 200, /ran out of time/],
    ['never answer', 'await new Promise(() => {});', 200, /ran out of time/],
    ['recurse without end', 'const f = () => 1 + f(); f();', PATIENT, /stack/i],
    ['fill memory', 'for (const kept = []; ; ) kept.push(new Array(1e6).fill(1));', PATIENT, /died|memory/],
  ])('that %s fail alone', async (_, body, timeoutMs, reason) => {
    const sandbox = await open();
    const worker = await sandbox.worker(`module.exports = async () => { ${body} };`);
    const error = await worker.call(null, timeoutMs).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(WorkerError);
    expect(String(error)).toMatch(reason);
    expect(await out(sandbox, 'echo alive')).toBe('alive\n');
  });
}

function isolation(open: Open) {
  test('sandboxes share no files', async () => {
    await out(await open(), 'touch mine /tmp/mine');
    expect(await out(await open(), 'find /workspace /tmp -type f')).toBe('');
  });

  test("the host's files and environment are out of reach", async () => {
    const sandbox = await open();
    const dir = tempDir({ secret: 'only-on-the-host' });
    const [secret, planted] = [join(dir, 'secret'), join(dir, 'planted')];
    const { stdout } = await sh(
      sandbox,
      `env; cat '${secret}'; python3 -c "import os; print(os.environ); print(open(r'${secret}').read())"
       mkdir -p '${dir}'; touch '${planted}'`,
    );
    expect(stdout).toContain('HOME=/tmp');
    expect(stdout).not.toMatch(/only-on-the-host|TACKROOM/);
    expect(existsSync(planted)).toBe(false);
    await expect(sandbox.read(secret)).rejects.toThrow(SandboxFileError);

    const worker = await sandbox.worker(
      `module.exports = async (path) => [require('fs').existsSync(path), process.env];`,
    );
    expect(await worker.call(secret, PATIENT)).toEqual([
      false,
      expect.not.objectContaining({ HOST_SECRET: expect.anything() }),
    ]);
  });

  test('there is no network', async () => {
    const connected = vi.fn();
    const server = createServer(connected).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;

    const sandbox = await open();
    for (const command of [
      `curl -m 5 http://127.0.0.1:${port}`,
      `python3 -c "import socket; socket.create_connection(('127.0.0.1', ${port}), 5).send(b'x')"`,
    ]) {
      expect((await sh(sandbox, command)).exitCode).toBeGreaterThan(0);
    }
    const worker = await sandbox.worker(`module.exports = async (url) => void (await fetch(url));`);
    await expect(worker.call(`http://127.0.0.1:${port}`, PATIENT)).rejects.toThrow(WorkerError);
    expect(connected).not.toHaveBeenCalled();
  });
}
