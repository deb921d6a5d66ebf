import type Docker from 'dockerode';
import { randomUUID } from 'node:crypto';
import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { removeContainer } from './container.ts';

export const LABEL = {
  owner: 'tackroom.owner',
  provider: 'tackroom.provider',
  host: 'tackroom.host',
  pid: 'tackroom.pid',
} as const;

type Labels = Partial<Record<string, string>>;

const PID_NAMESPACE = '/proc/self/ns/pid';

/** Where a process id means something. Windows and WSL share a host name and an engine, but no processes. */
function machine(): string {
  return `${hostname()} ${existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : process.platform}`;
}

/** The labels on all that one provider makes. */
export function newLabels(owner: string): Record<(typeof LABEL)[keyof typeof LABEL], string> {
  return {
    [LABEL.owner]: owner,
    [LABEL.provider]: randomUUID(),
    [LABEL.host]: machine(),
    [LABEL.pid]: String(process.pid),
  };
}

export function removeProvider(docker: Docker, provider: string): Promise<void> {
  return sweep(docker, (labels) => labels[LABEL.provider] === provider);
}

/**
 * Removes what dead processes of this machine left. Another machine's processes cannot be seen, so its
 * leftovers go only if they are this study's, which has one owner at a time.
 */
export function reapOrphans(docker: Docker, owner: string): Promise<void> {
  return sweep(docker, (labels) =>
    labels[LABEL.host] === machine() ? isDead(Number(labels[LABEL.pid])) : labels[LABEL.owner] === owner,
  );
}

function isDead(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'ESRCH';
  }
}

async function sweep(docker: Docker, doomed: (labels: Labels) => boolean): Promise<void> {
  const filters = { label: [LABEL.provider] };
  const [containers, { Volumes }] = await Promise.all([
    docker.listContainers({ all: true, filters }),
    docker.listVolumes({ filters }),
  ]);
  await Promise.all(
    containers
      .filter(({ Labels }) => doomed(Labels))
      .map(({ Id }) => removeContainer(docker.getContainer(Id))),
  );
  // Older engines list no volumes as null.
  const volumes = Array.isArray(Volumes) ? Volumes.filter(({ Labels }) => doomed(Labels)) : [];
  await Promise.allSettled(volumes.map(({ Name }) => docker.getVolume(Name).remove()));
}
