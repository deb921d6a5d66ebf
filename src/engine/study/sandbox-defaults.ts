import { z } from 'zod';
import { DEFAULT_IMAGE } from '../sandbox/index.ts';
import type { Store } from '../store/store.ts';

export const sandboxDefaultsSchema = z.object({
  type: z.enum(['auto', 'docker', 'embedded']).default('auto'),
  image: z.string().trim().min(1, 'Name an image.').default(DEFAULT_IMAGE),
  concurrency: z.int().min(1).max(1024).optional(),
});

/** What the workbench writes under `sandbox:` in a new study. A study file never depends on them. */
export type SandboxDefaults = z.infer<typeof sandboxDefaultsSchema>;

export function sandboxDefaults(store: Store): SandboxDefaults {
  const row = store.get<{ value: string }>("SELECT value FROM preferences WHERE name = 'sandbox'");
  return sandboxDefaultsSchema.parse(JSON.parse(row?.value ?? '{}'));
}

export function setSandboxDefaults(store: Store, defaults: SandboxDefaults): void {
  store.run("INSERT OR REPLACE INTO preferences VALUES ('sandbox', ?)", JSON.stringify(defaults));
}
