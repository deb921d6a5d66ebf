import { z } from 'zod';
import { InputError } from '../errors.ts';
import type { Store } from '../store/store.ts';
import { suggest } from '../suggest.ts';
import { removeKey } from './keys.ts';
import { PROVIDER_DEFAULTS, PROVIDER_TYPES } from './provider-types.pure.ts';
import {
  type Price,
  type ProviderBlock,
  providerNameSchema,
  providerSchema,
  type ServerSettings,
  settingsOf,
  splitModel,
} from './settings.ts';

/** A provider that any study may name without a block of its own. */
export interface KnownProvider {
  name: string;
  /** It is in the data folder, and not merely built in. */
  saved: boolean;
  block: ProviderBlock;
  settings: ServerSettings;
}

/** The built-in names, then the saved providers. One that is saved under a built-in name takes its place. */
export function listProviders(store: Store | null): KnownProvider[] {
  const builtIn = PROVIDER_TYPES.filter((type) => PROVIDER_DEFAULTS[type].url);
  const rows = store?.all<{ name: string; block: string }>('SELECT name, block FROM providers ORDER BY name');
  const saved = new Map(rows?.map(({ name, block }) => [name, JSON.parse(block) as ProviderBlock]));
  return Array.from(new Set([...builtIn, ...saved.keys()]), (name) => {
    const block = saved.get(name) ?? {};
    return { name, saved: saved.has(name), block, settings: settingsOf(name, block) };
  });
}

export function findProvider(store: Store, name: string): KnownProvider {
  const known = listProviders(store);
  const found = known.find((provider) => provider.name === name);
  if (found) return found;
  const names = known.map((provider) => provider.name);
  throw new InputError(`There is no provider "${name}". ${suggest(name, names)}`);
}

const entrySchema = z.object({
  name: providerNameSchema.max(100).refine((name) => name !== 'demo', 'is taken by the scripted model'),
  block: providerSchema,
});

export function saveProvider(store: Store, name: string, block: ProviderBlock): void {
  const { data, error } = entrySchema.safeParse({ name, block });
  if (error) throw new InputError(`The provider cannot be saved:\n${z.prettifyError(error)}`);
  settingsOf(name, data.block);
  store.run('INSERT OR REPLACE INTO providers (name, block) VALUES (?, ?)', name, JSON.stringify(data.block));
}

/** Its key goes too, unless another provider uses it. A built-in name goes back to its defaults. Studies keep the settings that they began with. */
export function removeProvider(store: Store, name: string): void {
  const variable = listProviders(store).find((provider) => provider.name === name)?.settings.keyEnv;
  store.run('DELETE FROM providers WHERE name = ?', name);
  const isUsed = listProviders(store).some(({ settings }) => settings.keyEnv === variable);
  if (variable && !isUsed) removeKey(store.dir, variable);
}

/** Sets the price of `provider/model`. Null removes it. */
export function setPrice(store: Store, name: string, price: Price | null): void {
  const { provider, model } = splitModel(name);
  store.write(() => {
    const { block } = findProvider(store, provider);
    const others = Object.entries(block.prices ?? {}).filter(([priced]) => priced !== model);
    const prices = Object.fromEntries(price ? [...others, [model, price]] : others);
    saveProvider(store, provider, { ...block, prices });
  });
}
