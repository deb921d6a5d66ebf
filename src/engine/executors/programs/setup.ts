import { randomUUID } from 'node:crypto';
import { InputError } from '../../errors.ts';
import { SURFACES } from '../../harness/surface.pure.ts';
import { openSandboxes, type SandboxPin } from '../../sandbox/index.ts';
import type { Program } from '../../sandbox/program.ts';
import { counted } from '../../text.pure.ts';
import type { Executor } from '../executor.ts';
import { programOf } from './release.ts';

const TRY_MS = 120_000;
/** Either program's own prompt and tools take about half of this. */
const LEAST_CONTEXT = 16_000;

type OnNotice = (line: string) => void;

/**
 * Installs the executor's program if need be, and proves that the study's image can run it.
 * Resolves to its version, or to null for the built-in executor.
 */
export async function pinExecutor(
  executor: Executor,
  pin: SandboxPin,
  onNotice: OnNotice,
): Promise<string | null> {
  const { name, release } = executor;
  if (!release) return null;
  const { title } = SURFACES[executor.surface];
  if (pin.type === 'embedded') {
    throw new InputError(
      `${title} is a native program, which the embedded sandbox cannot run. Start a container engine and set sandbox.type to docker, or set executor to builtin.`,
    );
  }
  const program = programOf(name, release, pin.arch, onNotice);
  const sandboxes = await openSandboxes(pin, { owner: `program-check-${randomUUID()}`, warm: 0, program });
  try {
    const sandbox = await sandboxes.open();
    const { stdout, stderr } = await sandbox.exec(`${release.command} --version`, {
      timeoutMs: TRY_MS,
    });
    if (stdout.includes(release.version)) return release.version;
    throw new InputError(
      `The image "${pin.image}" cannot run ${title} ${release.version}: ${stderr.trim().slice(-300)}\n` +
        'Use another image, such as one based on Debian or Ubuntu.',
    );
  } finally {
    await sandboxes.close();
  }
}

/** With less, every rollout would overflow or compact without end, and count as the model's failure. */
export function requireContext(executor: Executor, context: number | null | undefined): void {
  if (!executor.release || !context || context >= LEAST_CONTEXT) return;
  throw new InputError(
    `${SURFACES[executor.surface].title} needs a context of at least ${counted(LEAST_CONTEXT, 'token')}, and the solver has ${counted(context, 'token')}. Give the model more, or set executor to builtin.`,
  );
}

/** What a study's sandboxes need for its executor, which `pinExecutor` found to be at `version`. */
export function programFor(
  executor: Executor,
  version: string | null,
  pin: SandboxPin,
  onNotice: OnNotice,
): Program | undefined {
  const { name, release } = executor;
  if (!release || pin.type === 'embedded') return undefined;
  if (version !== release.version) {
    throw new InputError(
      `This study is pinned to ${name} ${version ?? ''}, and this version of Tackroom runs ${release.version}. Use the version of Tackroom that began it, or start a new study.`,
    );
  }
  return programOf(name, release, pin.arch, onNotice);
}
