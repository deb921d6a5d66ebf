import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../errors.ts';

export interface Candidate {
  /** As DOCKER_HOST would give it. */
  endpoint: string;
  /** Where it was found, in words. */
  source: string;
  /** Set if the user asked for this engine by a variable of this name, so that no other will do. */
  variable?: string;
}

const configSchema = z.object({ currentContext: z.string() });
const contextSchema = z.object({ Endpoints: z.object({ docker: z.object({ Host: z.string() }) }) });

/** Where an engine may be, in the order of Docker's own CLI and then at the usual sockets. */
export function candidates(env: NodeJS.ProcessEnv): Candidate[] {
  if (env.DOCKER_HOST) return [{ endpoint: env.DOCKER_HOST, source: 'DOCKER_HOST', variable: 'DOCKER_HOST' }];

  const folder = env.DOCKER_CONFIG || join(homedir(), '.docker');
  const context = env.DOCKER_CONTEXT || readJson(join(folder, 'config.json'), configSchema)?.currentContext;
  if (!context || context === 'default') return usualSockets(env);

  const id = createHash('sha256').update(context).digest('hex');
  const endpoint = readJson(join(folder, 'contexts', 'meta', id, 'meta.json'), contextSchema)?.Endpoints
    .docker.Host;
  const source = `Docker context "${context}"`;
  if (!env.DOCKER_CONTEXT) return [...(endpoint ? [{ endpoint, source }] : []), ...usualSockets(env)];
  if (endpoint) return [{ endpoint, source, variable: 'DOCKER_CONTEXT' }];
  throw new InputError(
    `DOCKER_CONTEXT names "${context}", which is not in \`docker context ls\`. Correct it or unset it.`,
  );
}

function usualSockets(env: NodeJS.ProcessEnv): Candidate[] {
  if (process.platform === 'win32') {
    return [
      { endpoint: 'npipe:////./pipe/docker_engine', source: "Docker's usual pipe" },
      { endpoint: 'npipe:////./pipe/podman-machine-default', source: "Podman's usual pipe" },
    ];
  }
  const home = homedir();
  const runtime = env.XDG_RUNTIME_DIR || `/run/user/${String(process.getuid?.())}`;
  const sockets: [string, string][] = [
    ['Docker', '/var/run/docker.sock'],
    ['rootless Docker', `${runtime}/docker.sock`],
    ['Docker Desktop', `${home}/.docker/run/docker.sock`],
    ['Docker Desktop', `${home}/.docker/desktop/docker.sock`],
    ['Colima', `${home}/.colima/default/docker.sock`],
    ['Rancher Desktop', `${home}/.rd/docker.sock`],
    ['OrbStack', `${home}/.orbstack/run/docker.sock`],
    ['Podman', `${runtime}/podman/podman.sock`],
    ['Podman', '/run/podman/podman.sock'],
    ['Podman', `${tmpdir()}/podman/podman-machine-default-api.sock`],
  ];
  return sockets.map(([name, path]) => ({
    endpoint: `unix://${path}`,
    source: `the usual socket of ${name}`,
  }));
}

function readJson<T>(path: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}
