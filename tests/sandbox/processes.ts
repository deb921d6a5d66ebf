import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import type { SandboxPin } from '../../src/engine/sandbox/index.ts';

export const SOON = { timeout: 60_000, interval: 100 };

/** Starts host.ts, and resolves once its sandbox is busy. */
export async function startHost(sandbox: string | SandboxPin, owner: string) {
  const script = fileURLToPath(new URL('host.ts', import.meta.url));
  const host = spawn(process.execPath, ['--import', 'tsx', script, JSON.stringify(sandbox), owner], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void host.kill('SIGKILL'));
  await once(host.stdout, 'data');
  return host;
}

/** The embedded sandboxes that are running on this machine. */
export function embeddedProcesses() {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes('embedded/main.js'))
    .map((line) => line.trim().split(/\s+/).map(Number))
    .map(([pid, parent]) => ({ pid: pid!, parent: parent! }));
}
