import type { UseQueryOptions } from '@tanstack/react-query';
import { PROVIDER_DEFAULTS } from '../../../engine/models/provider-types.pure.ts';
import { api, type Outputs } from '../../ui/index.ts';

export type Provider = Outputs['settings']['providers'][number];
export type Served = Outputs['settings']['served'];
export type ModelRecord = Outputs['settings']['records'][number];

export const lacksKey = ({ settings, key }: Provider): boolean => !!settings.keyEnv && !key;

export const isBuiltIn = ({ name, settings }: Provider): boolean =>
  name === settings.type && !!PROVIDER_DEFAULTS[settings.type].url;

export const titleOf = (provider: Provider): string =>
  isBuiltIn(provider) ? PROVIDER_DEFAULTS[provider.settings.type].title : provider.name;

/** Asks a provider for its models, and again when its address changes. One that lacks its key is not asked. */
export function servedQuery(provider: Provider): UseQueryOptions<Served> {
  const options = api.settings.served.queryOptions({
    input: { provider: provider.name },
    enabled: !lacksKey(provider),
    staleTime: 5000,
  });
  const { type, url, keyEnv, project, location } = provider.settings;
  return { ...options, queryKey: [...options.queryKey, type, url, keyEnv, project, location, provider.key] };
}

const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', maximumFractionDigits: 5 });

export function formatPrice(price: ModelRecord['price']): string {
  if (!price) return 'Unknown';
  return price.input + price.output === 0
    ? 'Free'
    : `${dollars.format(price.input)} in, ${dollars.format(price.output)} out`;
}
