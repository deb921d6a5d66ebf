import { statSync } from 'node:fs';
import { InputError, OutageError } from '../../engine/errors.ts';
import { listModels } from '../../engine/models/catalog.ts';
import { keySource } from '../../engine/models/keys.ts';
import { listProviders } from '../../engine/models/saved.ts';
import { priceOf } from '../../engine/models/settings.ts';
import { VERSION } from '../../engine/paths.ts';
import { sandboxSchema } from '../../engine/sandbox/settings.pure.ts';
import { databaseFile, type Store } from '../../engine/store/store.ts';
import type { Check } from '../../engine/study/doctor/check.ts';
import { checkSandboxes } from '../../engine/study/doctor/sandboxes.ts';
import { sandboxDefaults } from '../../engine/study/sandbox-defaults.ts';

/** A provider that is slower than this is left out of the suggestions. */
const SUGGESTING_MS = 3000;

export interface ModelChoice {
  name: string;
  scripted: boolean;
  /** It is known to cost nothing. */
  free: boolean;
}

/** The models of every provider that answers, and then the demo's. One that lacks its key is not asked. */
export async function modelChoices(store: Store): Promise<ModelChoice[]> {
  const ready = listProviders(store).filter(
    ({ settings: { keyEnv } }) => !keyEnv || keySource(store.dir, keyEnv),
  );
  const lists = await Promise.all(
    ready.map(async ({ name, settings }) => {
      try {
        const models = await listModels(store, name, AbortSignal.timeout(SUGGESTING_MS));
        return models.map(({ id }) => ({
          name: `${name}/${id}`,
          scripted: settings.scripted === true,
          free: priceOf(settings, id)?.output === 0,
        }));
      } catch (error) {
        const unavailable =
          error instanceof InputError || error instanceof OutageError || error instanceof DOMException;
        if (unavailable) return [];
        throw error;
      }
    }),
  );
  return [...lists.flat(), { name: 'demo/scripted', scripted: true, free: true }];
}

/** The cluster, if that is the default. Otherwise both of the sandboxes on this computer. */
export function checks(store: Store): Promise<Check[]> {
  const defaults = sandboxSchema.parse(sandboxDefaults(store));
  return checkSandboxes(defaults.type === 'kubernetes' ? defaults : { ...defaults, type: 'auto' });
}

export function about(store: Store): { dataDir: string; bytes: number; version: string; node: string } {
  const file = databaseFile(store.dir);
  const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return {
    dataDir: store.dir,
    bytes: sizeOf(file) + sizeOf(`${file}-wal`),
    version: VERSION,
    node: process.versions.node,
  };
}
