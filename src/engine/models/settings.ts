import { z } from 'zod';
import type { Usage } from './chat.ts';

const dollarsPerMillion = z.number().nonnegative();

const priceSchema = z.strictObject({
  input: dollarsPerMillion,
  output: dollarsPerMillion,
  cached: dollarsPerMillion.optional(),
});

const urlSchema = z
  .url({ protocol: /^https?$/, abort: true, error: 'must be an address such as http://127.0.0.1:8080/v1' })
  .refine((url) => {
    const { username, password, search } = new URL(url);
    return !username && !password && !search;
  }, 'must hold no password or query, since it is stored. Put the key in a variable and name it in keyEnv');

export const providerSchema = z.strictObject({
  type: z.enum(['openai']).default('openai'),
  url: urlSchema,
  keyEnv: z
    .string()
    .regex(/^[A-Za-z_]\w{0,63}$/, 'must be the name of an environment variable, not the key itself')
    .optional(),
  concurrency: z.int().min(1).max(1024).optional(),
  context: z.int().min(512).optional(),
  tools: z.enum(['native']).optional(),
  maxOutput: z.int().min(16).optional(),
  temperature: z.number().min(0).max(2).optional(),
  price: priceSchema.optional(),
  /** The server plays a script. Everything that comes from it is labelled so. */
  scripted: z.boolean().optional(),
});

/** The scripted model of the demo, which Tackroom serves itself. */
export const DEMO_PROVIDER = { type: 'demo', scripted: true } as const;

export type ServerSettings = z.infer<typeof providerSchema>;
export type ProviderSettings = ServerSettings | typeof DEMO_PROVIDER;
export type Providers = Readonly<Record<string, ProviderSettings>>;
export type Price = z.infer<typeof priceSchema>;

/** A model is named `provider/model`. The model's part may hold more slashes. */
export function splitModel(name: string): { provider: string; model: string } {
  const [provider = '', ...rest] = name.split('/');
  return { provider, model: rest.join('/') };
}

const LOCAL_HOST =
  /^(localhost|.+\.(localhost|local|internal)|\[::1\]|(127|10)(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2})$/;

function isLocal(settings: ProviderSettings): boolean {
  return settings.type === 'demo' || LOCAL_HOST.test(new URL(settings.url).hostname);
}

/** A local server is assumed to have one slot. */
export function concurrencyOf(settings: ProviderSettings): number {
  if (settings.type === 'demo') return 16;
  return settings.concurrency ?? (isLocal(settings) ? 1 : 8);
}

/** Null if unknown. A local model is free. */
export function priceOf(settings: ProviderSettings): Price | null {
  if (settings.type !== 'demo' && settings.price) return settings.price;
  return isLocal(settings) ? { input: 0, output: 0 } : null;
}

export function costOf({ input, output, cached }: Usage, price: Price): number {
  return (
    ((input - cached) * price.input + cached * (price.cached ?? price.input) + output * price.output) / 1e6
  );
}
