import {
  DEFAULT_IMAGE,
  findEngine,
  imageStatus,
  openSandboxes,
  type SandboxPin,
  type SandboxSettings,
} from '../../sandbox/index.ts';
import { newId } from '../../store/ids.ts';
import { type Check, check, type Finding } from './check.ts';

/** Finds the engine and the image, and runs a command in each sandbox that the settings could lead to. */
export async function checkSandboxes(
  { type, image }: SandboxSettings = { type: 'auto', image: DEFAULT_IMAGE },
): Promise<Check[]> {
  const embedded = type === 'docker' ? [] : [check('embedded sandbox', () => tryOut({ type: 'embedded' }))];
  const docker = type === 'embedded' ? [] : await checkDocker(image, type === 'docker');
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

  return [
    engine,
    await check(`image ${image}`, async () => {
      const status = await imageStatus(image);
      if (status.state === 'ready') return tryOut({ type: 'docker', image, imageId: status.id, endpoint });
      if (image !== DEFAULT_IMAGE)
        return { status: 'failed', detail: 'The engine does not have it. Pull or build it.' };
      const detail = `It is ${status.state}, and will be built on first use. To do that now, run \`tackroom image build\`.`;
      return { status: 'warning', detail };
    }),
  ];
}

async function tryOut(pin: SandboxPin): Promise<Finding> {
  const sandboxes = await openSandboxes(pin, { owner: newId(), warm: 0 });
  try {
    const sandbox = await sandboxes.open();
    const command = `python3 -c "import sys; print('%d.%d' % sys.version_info[:2])"`;
    const { exitCode, stdout } = await sandbox.exec(command, { timeoutMs: 60_000 });
    return exitCode === 0
      ? { status: 'ok', detail: `runs commands, with Python ${stdout.trim()}` }
      : {
          status: 'warning',
          detail: 'It has no python3, which scripts and check.py need. Add it to the image.',
        };
  } finally {
    await sandboxes.close();
  }
}
