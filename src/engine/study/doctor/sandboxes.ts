import { policyOf } from '../../sandbox/egress/policy.pure.ts';
import {
  DEFAULT_IMAGE,
  findEngine,
  imageStatus,
  openSandboxes,
  resolveSandbox,
  type SandboxPin,
  type SandboxSettings,
} from '../../sandbox/index.ts';
import type { SandboxProvider } from '../../sandbox/sandbox.ts';
import { OFFICE_IMAGE } from '../../sandbox/settings.pure.ts';
import { newId } from '../../store/ids.ts';
import { findLeaks } from '../egress/canary.ts';
import { type Check, check, type Finding } from './check.ts';

/** Finds the engine and the image, and runs a command in each sandbox that the settings could lead to. */
export async function checkSandboxes(
  settings: SandboxSettings = { type: 'auto', image: DEFAULT_IMAGE },
): Promise<Check[]> {
  const { type, image, egress } = settings;
  if (type === 'kubernetes') return checkCluster(settings);
  const needsContainer = type === 'docker' || policyOf(egress).mode !== 'blocked';
  const embedded = needsContainer
    ? []
    : [check('embedded sandbox', () => using({ type: 'embedded' }, runsPython))];
  const docker = type === 'embedded' ? [] : await checkDocker(image, needsContainer);
  return [...docker, ...(await Promise.all(embedded))];
}

async function checkDocker(image: string, needed: boolean): Promise<Check[]> {
  let endpoint = '';
  const engine = await check('container engine', async () => {
    const found = await findEngine();
    endpoint = found?.endpoint ?? '';
    if (found) return `${found.version} at ${found.endpoint} (${found.source})`;
    const detail = 'None answers. Start Docker, Podman or Colima, or set DOCKER_HOST.';
    return needed
      ? { status: 'failed', detail }
      : { status: 'warning', detail: `${detail} Until then studies use the embedded sandbox.` };
  });
  if (engine.status !== 'ok') return [engine];

  let pin: SandboxPin | undefined;
  const usable = await check(`image ${image}`, async () => {
    const status = await imageStatus(image);
    if (status.state === 'ready') {
      pin = { type: 'docker', image, imageId: status.id, arch: status.arch, endpoint };
      return using(pin, runsPython);
    }
    if (image !== DEFAULT_IMAGE && image !== OFFICE_IMAGE)
      return { status: 'failed', detail: 'The engine does not have it. Pull or build it.' };
    const detail = `It is ${status.state}, and will be built on first use. To do that now, run \`tackroom image build${image === OFFICE_IMAGE ? ' --office' : ''}\`.`;
    return { status: 'warning', detail };
  });
  return [engine, usable, ...(pin && usable.status !== 'failed' ? [await checkIsolation(pin)] : [])];
}

async function checkCluster(settings: SandboxSettings): Promise<Check[]> {
  const notes: string[] = [];
  let pin: SandboxPin | undefined;
  const cluster = await check('cluster', async () => {
    pin = await resolveSandbox(settings, (line) => notes.push(line));
    const { status, detail } = await using(pin, runsPython);
    return { status, detail: [detail, ...notes.slice(1)].join('. ') };
  });
  return [cluster, ...(pin && cluster.status !== 'failed' ? [await checkIsolation(pin)] : [])];
}

function checkIsolation(pin: SandboxPin): Promise<Check> {
  return check('isolation', async () => {
    const leaks = await using(pin, (sandboxes) => findLeaks(sandboxes, pin));
    return leaks.length
      ? { status: 'failed', detail: `${leaks.join(' ')} Do not trust an egress policy here.` }
      : 'a container has no network, and reached a canary only through the proxy, once allowed';
  });
}

async function using<T>(pin: SandboxPin, use: (sandboxes: SandboxProvider) => Promise<T>): Promise<T> {
  const sandboxes = await openSandboxes(pin, { owner: newId(), warm: 0 });
  return use(sandboxes).finally(() => sandboxes.close());
}

async function runsPython(sandboxes: SandboxProvider): Promise<Finding> {
  const sandbox = await sandboxes.open();
  const command = `python3 -c "import sys; print('%d.%d' % sys.version_info[:2])"`;
  const { exitCode, stdout } = await sandbox.exec(command, { timeoutMs: 60_000 });
  return exitCode === 0
    ? { status: 'ok', detail: `runs commands, with Python ${stdout.trim()}` }
    : {
        status: 'warning',
        detail: 'It has no python3, which scripts and check.py need. Add it to the image.',
      };
}
