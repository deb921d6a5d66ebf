import { z } from 'zod';
import { kubernetesSchema, sandboxSchema } from '../sandbox/settings.pure.ts';
import type { Store } from '../store/store.ts';

const { type, image, concurrency } = sandboxSchema.shape;
const kubernetes = kubernetesSchema.pick({ context: true, namespace: true, pullSecret: true }).optional();

export const sandboxDefaultsSchema = z.object({ type, image, concurrency, kubernetes });

/** What the workbench writes under `sandbox:` in a new study. A study file never depends on them. */
export type SandboxDefaults = z.infer<typeof sandboxDefaultsSchema>;

export function sandboxDefaults(store: Store): SandboxDefaults {
  const row = store.get<{ value: string }>("SELECT value FROM preferences WHERE name = 'sandbox'");
  return sandboxDefaultsSchema.parse(JSON.parse(row?.value ?? '{}'));
}

export function setSandboxDefaults(store: Store, defaults: SandboxDefaults): void {
  const kept = defaults.type === 'kubernetes' ? defaults : { ...defaults, kubernetes: undefined };
  store.run("INSERT OR REPLACE INTO preferences VALUES ('sandbox', ?)", JSON.stringify(kept));
}
