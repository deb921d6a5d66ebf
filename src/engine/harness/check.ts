import { randomUUID } from 'node:crypto';
import { openSandboxes } from '../sandbox/index.ts';
import { readHarness } from './folder.ts';
import type { CheckedHarness } from './normalize.ts';
import { needsProof, proveLoads } from './prove.ts';
import type { Surface } from './surface.pure.ts';

/** The harness in a folder, with every problem it has. Its code is tried in an embedded sandbox. */
export async function checkHarness(surface: Surface, dir: string): Promise<CheckedHarness> {
  const { harness, problems } = await readHarness(surface, dir);
  if (!needsProof(surface, harness)) return { harness, problems };

  const sandboxes = await openSandboxes({ type: 'embedded' }, { owner: randomUUID(), warm: 0 });
  try {
    const unproven = await proveLoads(surface, harness, await sandboxes.open());
    return { harness, problems: [...problems, ...unproven] };
  } finally {
    await sandboxes.close();
  }
}
