import { z } from 'zod';
import { InputError } from '../errors.ts';
import type { Usage } from './chat.ts';
import { type Profile, type Profiles, ROLE_MODES, STAGE_MODES, TOOL_MODES } from './profile.pure.ts';
import { PROVIDER_DEFAULTS, PROVIDER_TYPES, type ProviderType } from './provider-types.pure.ts';

const dollarsPerMillion = z.number().nonnegative();

export const priceSchema = z.strictObject({
  input: dollarsPerMillion,
  output: dollarsPerMillion,
  cached: dollarsPerMillion.optional(),
  cacheWrite: dollarsPerMillion.optional(),
});

export const urlSchema = z
  .url({ protocol: /^https?$/, abort: true, error: 'must be an address such as http://127.0.0.1:8080/v1' })
  .refine((url) => {
    const { username, password, search } = new URL(url);
    return !username && !password && !search;
  }, 'must hold no password or query, since it is stored. Put the key in a variable and name it in keyEnv');

export const providerNameSchema = z
  .string()
  .regex(/^[\w.-]+$/, 'must be named with letters, digits and - _ .');

/** A key has a long run of characters, with digits in it or a case that changes at random. A name has words. */
function looksLikeKey(text: string): boolean {
  const isRandom = (run: string): boolean => /\d/.test(run) || (run.match(/[a-z][A-Z]/g)?.length ?? 0) > 4;
  return /^AIza.{30}/.test(text) || (text.match(/[^_]{20,}/g) ?? []).some(isRandom);
}

export const keyVariableSchema = z
  .string()
  .refine(
    (name) => /^[A-Za-z_]\w{0,63}$/.test(name) && !looksLikeKey(name),
    'must be the name of an environment variable, not the key itself',
  );

const googleName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9:-]*$/, 'must be an id such as my-project or us-central1');

export const providerSchema = z.strictObject({
  type: z.enum(PROVIDER_TYPES).optional(),
  url: urlSchema.optional(),
  keyEnv: keyVariableSchema.optional(),
  /** For Vertex AI, in place of a key: sign in with Application Default Credentials. */
  project: googleName.optional(),
  location: googleName.optional(),
  concurrency: z.int().min(1).max(1024).optional(),
  context: z.int().min(512).optional(),
  tools: z.enum(TOOL_MODES).optional(),
  roles: z.enum(ROLE_MODES).optional(),
  stages: z.enum(STAGE_MODES).optional(),
  think: z.boolean().optional(),
  /** Its models can be shown images. */
  vision: z.boolean().optional(),
  maxOutput: z.int().min(16).optional(),
  temperature: z.number().min(0).max(2).optional(),
  /** For every model that has none in `prices`. */
  price: priceSchema.optional(),
  prices: z.record(z.string(), priceSchema).optional(),
  /** The server plays a script. Everything that comes from it is labelled so. */
  scripted: z.boolean().optional(),
});

/** The scripted model of the demo, which Tackroom serves itself. */
export const DEMO_PROVIDER = { type: 'demo', scripted: true } as const;

/** A provider as it was typed. */
export type ProviderBlock = z.infer<typeof providerSchema>;
export type ServerSettings = ProviderBlock & {
  type: ProviderType;
  url: string;
  /** Where the relative path of an embedded model starts. */
  folder?: string;
};
export type ProviderSettings = ServerSettings | typeof DEMO_PROVIDER;
export type Providers = Readonly<Record<string, ProviderSettings>>;
export type Price = z.infer<typeof priceSchema>;

/** Fills in what follows from the provider's type, which in turn may follow from its name. */
export function settingsOf(name: string, block: ProviderBlock): ServerSettings {
  const type = block.type ?? PROVIDER_TYPES.find((known) => known === name) ?? 'openai';
  const usual = PROVIDER_DEFAULTS[type];
  const url = block.url ?? (type === 'ollama' ? ollamaHost() : undefined) ?? usual.url;
  if (url === undefined) {
    throw new InputError(
      `The provider "${name}" needs a url, such as http://127.0.0.1:8080/v1, or a type that has a usual one, such as ollama.`,
    );
  }
  return { ...block, type, url, keyEnv: block.keyEnv ?? (block.project ? undefined : usual.keyEnv) };
}

/** Where OLLAMA_HOST says that Ollama listens. As for Ollama itself, the scheme and the port may be left out. */
function ollamaHost(): string | undefined {
  const host = process.env.OLLAMA_HOST?.trim().replace(/(?<=^|\/\/)(0\.0\.0\.0|\[::\]|(?=:\d))/, '127.0.0.1');
  if (!host) return undefined;
  return urlSchema.safeParse(
    host.includes('://') ? host : `http://${host}${/:\d+$/.test(host) ? '' : ':11434'}`,
  ).data;
}

/** A model is named `provider/model`. The model's part may hold more slashes. */
export function splitModel(name: string): { provider: string; model: string } {
  const [provider = '', ...rest] = name.split('/');
  return { provider, model: rest.join('/') };
}

const LOCAL_HOST =
  /^(localhost|.+\.(localhost|local|internal)|\[::1\]|(127|10)(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2})$/;

export function isLocal(settings: ProviderSettings): boolean {
  return settings.type === 'demo' || LOCAL_HOST.test(new URL(settings.url).hostname);
}

/** As stated, or else as preflight found. A local server that says nothing is taken to have one slot. */
export function concurrencyOf(name: string, providers: Providers, profiles: Profiles = {}): number {
  const settings = providers[name];
  if (!settings || settings.type === 'demo') return 16;
  const found = Object.entries(profiles).flatMap(([model, { slots }]) =>
    slots && splitModel(model).provider === name ? slots : [],
  );
  return settings.concurrency ?? (found.length ? Math.min(...found) : isLocal(settings) ? 1 : 8);
}

/** A server that cannot take an image may answer as in an outage, so none is sent on a guess. */
export function seesImages(settings: ProviderSettings): boolean {
  if (settings.type === 'demo') return false;
  return settings.vision ?? ['gemini', 'anthropic', 'vertex'].includes(settings.type);
}

/** Null if unknown. A local model is free, unless it takes a key, as a proxy to a paid service does. `model` is the part of its name after the provider. */
export function priceOf(settings: ProviderSettings, model: string): Price | null {
  const free = { input: 0, output: 0 };
  if (settings.type === 'demo') return free;
  const { prices = {}, price } = settings;
  return (
    (Object.hasOwn(prices, model) ? prices[model] : price) ??
    (isLocal(settings) && !settings.keyEnv ? free : null)
  );
}

/** What Anthropic, alone in charging for it, asks for a token that it writes to its cache. */
const CACHE_WRITE_FACTOR = 1.25;

export function costOf({ input, output, cached }: Usage, price: Price, cacheWrites = 0): number {
  const { cached: read = price.input, cacheWrite = price.input * CACHE_WRITE_FACTOR } = price;
  const fresh = Math.max(0, input - cached - cacheWrites);
  return (fresh * price.input + cached * read + cacheWrites * cacheWrite + output * price.output) / 1e6;
}

/** Gemma's templates before the fourth know two roles, and insist that they alternate. */
const TWO_ROLE_MODEL = /gemma[-_ ]?[23](?!\d)/i;

export const isGemma4 = (names: string): boolean => /gemma[-_ ]?4(?!\d)/i.test(names);

/** What the settings alone say of a model. */
export function statedProfile(settings: ProviderSettings, model: string): Profile {
  const stated: ProviderBlock = settings.type === 'demo' ? {} : settings;
  return {
    probed: false,
    context: stated.context ?? null,
    maxOutput: stated.maxOutput ?? null,
    tools: stated.tools ?? 'native',
    roles: stated.roles ?? (TWO_ROLE_MODEL.test(model) ? 'folded' : 'native'),
    stages: stated.stages ?? 'agentic',
    ...(isGemma4(model) && { textAsThought: true }),
    schemas: true,
    reasoning: false,
    exchange: null,
    speed: null,
    server: null,
    digest: null,
    parameters: null,
    warnings: [],
  };
}

export function needsProbe(settings: ProviderSettings): boolean {
  if (settings.type === 'demo') return false;
  return settings.type === 'embedded' || !(settings.context && settings.tools);
}
