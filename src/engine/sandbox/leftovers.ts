import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { hashOf } from '../hash.ts';
import { builtPath } from '../paths.ts';

export const LABEL = {
  owner: 'tackroom.owner',
  provider: 'tackroom.provider',
  host: 'tackroom.host',
  pid: 'tackroom.pid',
} as const;

export type OwnLabels = Record<(typeof LABEL)[keyof typeof LABEL], string>;

/** Picks, by their labels, the things to remove. */
export type Doomed = (labels: Partial<Record<string, string>>) => boolean;

export type Site = { endpoint: string } | { context: string; namespace: string };

const PID_NAMESPACE = '/proc/self/ns/pid';

/** Where a process id means something. Windows and WSL share a host name and an engine, but no processes. */
function machine(): string {
  const processes = existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : process.platform;
  return hashOf(`${hostname()} ${processes}`).slice(0, 16);
}

/** The labels on all that one provider makes. */
export function newLabels(owner: string): OwnLabels {
  return {
    [LABEL.owner]: owner,
    [LABEL.provider]: randomUUID(),
    [LABEL.host]: machine(),
    [LABEL.pid]: String(process.pid),
  };
}

export function madeBy(provider: string): Doomed {
  return (labels) => labels[LABEL.provider] === provider;
}

/**
 * What dead processes of this machine left. Another machine's processes cannot be seen, so its leftovers
 * go only if they are this study's, which has one owner at a time.
 */
export function orphaned(owner: string): Doomed {
  const here = machine();
  return (labels) =>
    labels[LABEL.host] === here ? isDead(Number(labels[LABEL.pid])) : labels[LABEL.owner] === owner;
}

function isDead(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'ESRCH';
  }
}

/** Starts a provider's janitor. The function returned dismisses it, if the provider's own clean-up works. */
export function startJanitor(site: Site, provider: string): (cleanUp: Promise<void>) => Promise<void> {
  const janitor = spawn(
    process.execPath,
    [builtPath('janitor', 'janitor.js'), JSON.stringify(site), provider],
    {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
      windowsHide: true,
    },
  );
  // Without it, leftovers wait for the next provider to reap them.
  janitor.on('error', () => {}).unref();
  return (cleanUp) =>
    cleanUp.then(
      () => void janitor.kill(),
      // Let it try again, in case the engine comes back.
      () => void janitor.stdin.destroy(),
    );
}
