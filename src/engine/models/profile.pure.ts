import { formatTokens } from '../figures.pure.ts';

/**
 * How tools reach a model. `native`: through the server's own interface. `prompted`: described in the
 * prompt, and called in text. `constrained`: the built-in solver writes prose and code blocks, and then chooses
 * what is done with each from a schema. For any other agent it is the same as `prompted`.
 */
export const TOOL_MODES = ['native', 'prompted', 'constrained'] as const;
/** `folded`: only user and assistant turns, strictly alternating. */
export const ROLE_MODES = ['native', 'folded'] as const;
export const STAGE_MODES = ['agentic', 'one-shot'] as const;

/** In tokens per second. */
export interface Speed {
  prefill: number;
  generation: number;
}

/** What a model can do on its server, and so how it is spoken to. A study pins one for each model. */
export interface Profile {
  /** False if it was taken from the provider's settings alone. */
  probed: boolean;
  /** In tokens; null if unknown. */
  context: number | null;
  maxOutput: number | null;
  tools: (typeof TOOL_MODES)[number];
  roles: (typeof ROLE_MODES)[number];
  stages: (typeof STAGE_MODES)[number];
  /** Its template closes the turn after text that came with a call, so such text is sent back as thought. */
  textAsThought?: boolean;
  /** The server takes a JSON Schema for a reply. */
  schemas: boolean;
  reasoning: boolean;
  /** Whether the model called a tool with a number, and then used the result. */
  exchange: 'passed' | 'failed' | null;
  speed: Speed | null;
  /** Its name and version. */
  server: string | null;
  digest: string | null;
  /** For a model such as Gemma 4 E2B, the effective ones. */
  parameters: number | null;
  /** How many requests its server works on at once, if it says. */
  slots?: number;
  warnings: string[];
}

/** By `provider/model`. */
export type Profiles = Record<string, Profile>;

/** Under five billion parameters, a model loses work that it must put into JSON, and takes in about two pages. */
export function isSmall({ parameters }: Pick<Profile, 'parameters'>): boolean {
  return parameters !== null && parameters < 5e9;
}

export function describeProfile(profile: Profile): string {
  const { context, tools, roles, stages, reasoning, speed, slots = 1, server, probed } = profile;
  return [
    context === null ? 'context unknown' : `context ${context.toLocaleString('en-US')}`,
    `${tools} tools`,
    roles === 'folded' && 'folded roles',
    `${stages} stages`,
    reasoning && 'reasons',
    speed && `reads ${formatTokens(speed.prefill)} and writes ${formatTokens(speed.generation)} tokens/s`,
    slots > 1 && `${slots} slots`,
    server,
    !probed && 'as stated, not probed',
  ]
    .filter(Boolean)
    .join(' · ');
}
