import { randomUUID } from 'node:crypto';
import { openSandboxes } from '../sandbox/index.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { readHarness } from './folder.ts';
import type { Harness } from './harness.pure.ts';
import type { CheckedHarness } from './normalize.ts';
import type { Problem } from './problem.pure.ts';
import { needsProof, proveLoads } from './prove.ts';
import type { Surface } from './surface.pure.ts';

/** The harness in a folder, with every problem it has. Its code is tried in an embedded sandbox. */
export async function checkHarness(surface: Surface, dir: string): Promise<CheckedHarness> {
  const { harness, problems } = await readHarness(surface, dir);
  return { harness, problems: [...problems, ...(await codeProblems(surface, harness))] };
}

export async function codeProblems(surface: Surface, harness: Harness): Promise<Problem[]> {
  return needsProof(surface, harness) ? inSandbox((sandbox) => proveLoads(surface, harness, sandbox)) : [];
}

export async function inSandbox<T>(use: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const sandboxes = await openSandboxes({ type: 'embedded' }, { owner: randomUUID(), warm: 0 });
  try {
    return await use(await sandboxes.open());
  } finally {
    await sandboxes.close();
  }
}
