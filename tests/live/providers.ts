import { resolve } from 'node:path';
import type { ProviderBlock } from '../../src/engine/models/settings.ts';

const { env } = process;
const maxOutput = Number(env.TACKROOM_LIVE_MAX_OUTPUT ?? 2048);
// The studies are written to another folder.
const embedded = env.TACKROOM_LIVE_EMBEDDED?.replace(/^.*\.gguf$/i, (path) => resolve(path));

const named: [string, ProviderBlock, string | undefined][] = [
  [
    'embedded',
    { context: env.TACKROOM_LIVE_CONTEXT ? Number(env.TACKROOM_LIVE_CONTEXT) : undefined },
    embedded,
  ],
  ['ollama', {}, env.TACKROOM_LIVE_OLLAMA],
  ['llamacpp', { url: env.TACKROOM_LIVE_LLAMACPP }, env.TACKROOM_LIVE_LLAMACPP && 'default'],
  ['openai', { url: env.TACKROOM_LIVE_URL }, env.TACKROOM_LIVE_URL && (env.TACKROOM_LIVE_MODEL ?? 'default')],
];

/** The real models that the environment names. None is asked to think. */
export const LIVE = named.flatMap(([name, block, model]) =>
  model ? [{ name, block: { ...block, maxOutput, think: false }, model }] : [],
);

if (LIVE.length === 0) {
  throw new Error(
    'Name a real model: TACKROOM_LIVE_EMBEDDED=gemma4:e4b, TACKROOM_LIVE_OLLAMA=gemma4:12b, TACKROOM_LIVE_LLAMACPP=http://127.0.0.1:8080, or TACKROOM_LIVE_URL with TACKROOM_LIVE_MODEL for any OpenAI-compatible server.',
  );
}
