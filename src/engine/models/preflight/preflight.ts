import type { Facts, Provider } from '../chat.ts';
import { isSmall, type Profile } from '../profile.pure.ts';
import { isGemma4, isLocal, type ProviderSettings, type ServerSettings, statedProfile } from '../settings.ts';
import { type Exchange, isRefusal, Probes } from './probes.ts';

const INSPECTION_MS = 15_000;
/** Below either, a model loses its way among a stage's files, or has no room to read them. */
const AGENTIC_PARAMETERS = 20e9;
const AGENTIC_CONTEXT = 32_000;
const CRAMPED_CONTEXT = 8192;

export interface PreflightOptions {
  signal: AbortSignal;
  /** Says what is being tried, since a model may take a while to load. */
  onStep?(step: string): void;
}

/** Finds out by trying what a model can do on its server. Whatever the settings state is kept. */
export async function preflight(
  provider: Provider,
  settings: ServerSettings,
  model: string,
  options: PreflightOptions,
): Promise<Profile> {
  const { signal } = options;
  const probes = new Probes(provider, model, signal, !isLocal(settings));
  const inspect = (): Promise<Facts> =>
    provider.inspect(model, AbortSignal.any([signal, AbortSignal.timeout(INSPECTION_MS)]));

  options.onStep?.('Asking the server about the model');
  const { wantedContext = null } = await inspect();
  let profile: Profile = { ...statedProfile(settings, model), probed: true, context: wantedContext };

  options.onStep?.('Loading the model and timing a reply');
  const heard = await probes.converse(profile).catch(async (error: unknown) => {
    if (!isRefusal(error) || settings.roles || profile.roles === 'folded') throw error;
    profile = { ...profile, roles: 'folded' };
    return probes.converse(profile).catch(() => Promise.reject(error));
  });

  // Only now that the model is loaded does the server know what context it gave it.
  const facts = await inspect();
  const names = `${model} ${facts.label ?? ''}`;
  const real = facts.context ?? wantedContext ?? Infinity;
  const context = Math.min(settings.context ?? Infinity, wantedContext ?? Infinity, real);
  profile = {
    ...profile,
    context: Number.isFinite(context) ? context : null,
    reasoning: heard.reasoning || (facts.reasoning === true && settings.think !== false),
    speed: heard.speed,
    server: facts.server ?? null,
    digest: facts.digest ?? null,
    parameters: effectiveParameters(names) ?? facts.parameters ?? null,
    ...(facts.slots && { slots: facts.slots }),
    ...(isGemma4(names) && { textAsThought: true }),
  };

  options.onStep?.('Asking for a reply that fits a schema');
  profile.schemas = await probes.holdsToSchema(profile);
  const { tools, exchange, refusal } = await chooseTools(probes, profile, settings, facts, options);
  profile = { ...profile, tools, exchange };

  return {
    ...profile,
    stages: settings.stages ?? stagesFor(profile),
    maxOutput: settings.maxOutput ?? (isLocal(settings) ? outputCap(profile) : null),
    warnings: [facts.warning, refusal, ...warningsFor(profile, settings)].filter(
      (warning) => typeof warning === 'string',
    ),
  };
}

/** Gemma's E2B has 5.1 billion parameters, but most are tables that it looks up, and it acts like a model of 2. */
function effectiveParameters(names: string): number | undefined {
  const billions = /(?<![a-z\d])e(\d+)b(?![a-z\d])/i.exec(names)?.[1];
  return billions === undefined ? undefined : Number(billions) * 1e9;
}

const MERIT: Record<Exchange['reached'], number> = { answer: 3, call: 2, 'no-call': 1, refusal: 0 };

/** The first way of offering tools in which the model gets through an exchange. `constrained` needs no call of it. */
async function chooseTools(
  probes: Probes,
  profile: Profile,
  settings: ServerSettings,
  facts: Facts,
  options: PreflightOptions,
): Promise<Pick<Profile, 'tools' | 'exchange'> & { refusal?: string }> {
  // A small model may get through one exchange, and then answers a real task in prose.
  if (settings.tools ? settings.tools === 'constrained' : isSmall(profile) && profile.schemas)
    return { tools: 'constrained', exchange: null };
  const native = facts.tools !== false && profile.roles === 'native';
  const modes: Profile['tools'][] = native ? ['native', 'prompted'] : ['prompted'];
  let best = { tools: profile.tools, merit: -1 };
  let refusal: string | undefined;
  for (const tools of settings.tools ? [settings.tools] : modes) {
    options.onStep?.(`Trying an exchange with ${tools} tools`);
    let exchange = await probes.exchange({ ...profile, tools });
    // A model is sampled, so one miss says little.
    if (exchange.reached === 'no-call' || exchange.reached === 'call') {
      const again = await probes.exchange({ ...profile, tools });
      if (MERIT[again.reached] > MERIT[exchange.reached]) exchange = again;
    }
    if (exchange.reached === 'answer') return { tools, exchange: 'passed', refusal };
    if (exchange.reached === 'refusal')
      refusal ??= `An exchange with ${tools} tools was refused. ${exchange.why}`;
    if (MERIT[exchange.reached] > best.merit) best = { tools, merit: MERIT[exchange.reached] };
  }
  if (!settings.tools && profile.schemas) return { tools: 'constrained', exchange: null, refusal };
  return { tools: best.tools, exchange: 'failed', refusal };
}

function stagesFor({ tools, exchange, parameters, context }: Profile): Profile['stages'] {
  const large = (parameters ?? Infinity) >= AGENTIC_PARAMETERS && (context ?? Infinity) >= AGENTIC_CONTEXT;
  return large && tools === 'native' && exchange === 'passed' ? 'agentic' : 'one-shot';
}

/** A local server sets no limit of its own, and a model that loops would write until the context is full. */
function outputCap({ context, reasoning }: Profile): number | null {
  return context === null
    ? null
    : Math.min(reasoning ? 16_384 : 8192, Math.floor(context / (reasoning ? 2 : 4)));
}

function warningsFor({ context, exchange }: Profile, settings: ServerSettings): (string | false)[] {
  const size = context?.toLocaleString('en-US') ?? '';
  return [
    exchange === 'failed' &&
      'The model did not get through a two-turn tool exchange, so expect its rollouts to do badly.',
    context === null &&
      isLocal(settings) &&
      'The server does not say how large its context is. Give the provider a context, so that old output is trimmed in time.',
    context !== null &&
      context < (settings.context ?? 0) &&
      `The context is ${size} tokens, less than the provider states.`,
    context !== null &&
      context < CRAMPED_CONTEXT &&
      `A context of ${size} tokens leaves little room. ${contextRemedy(settings)}`,
  ];
}

/** How this kind of server is given more context. */
export function contextRemedy({ type }: ProviderSettings): string {
  if (type === 'llamacpp') return 'Start llama-server with a larger -c.';
  if (type === 'lmstudio') return 'Load the model in LM Studio with a larger context length.';
  return "Raise the provider's context if the model and its server allow, or choose another model.";
}
