import { spawn } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { OutageError } from '../errors.ts';
import { builtPath } from '../paths.ts';
import type { Connection } from './channel.ts';
import { sendStaged, type Backend } from './pool.ts';
import { SandboxLostError } from './sandbox.ts';

const PERMISSION_FLAG = process.allowedNodeEnvironmentFlags.has('--permission')
  ? '--permission'
  : '--experimental-permission';

export const embeddedBackend: Backend = {
  start: () => Promise.resolve().then(startProcess),
  stage: sendStaged,
  close: () => Promise.resolve(),
};

/** The process may read its own program and start threads. It may write no file and start no process. */
function startProcess(): Connection {
  const folder = realpathSync(builtPath('embedded'));
  const child = spawn(
    process.execPath,
    [
      PERMISSION_FLAG,
      `--allow-fs-read=${join(folder, '*')}`,
      '--allow-worker',
      '--no-warnings',
      join(folder, 'main.js'),
    ],
    {
      cwd: folder,
      env: { ELECTRON_RUN_AS_NODE: '1' },
      // Ctrl+C is for the host to act on. Reaching the sandbox, it would pass for the agent's doing.
      detached: true,
      windowsHide: true,
    },
  );

  let complaint = '';
  child.stderr.on('data', (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(0, 2000)));
  const ended = new Promise<Error>((resolve) => {
    child.on('error', (error) => resolve(new OutageError(error.message)));
    child.on('close', (code, signal) => {
      const reason = /heap out of memory/.test(complaint) ? 'it ran out of memory' : complaint.trim();
      resolve(
        new SandboxLostError(`The sandbox ended: ${reason || (signal ?? `exit code ${String(code)}`)}`),
      );
    });
  });

  return {
    stream: Duplex.from({ readable: child.stdout, writable: child.stdin }),
    diagnose: () =>
      Promise.race([ended, delay(2000, new SandboxLostError('The sandbox ended.'), { ref: false })]),
    async dispose() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}
