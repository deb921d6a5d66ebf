import type { ProviderBlock } from '../../src/engine/models/settings.ts';

const { env } = process;
const maxOutput = Number(env.TACKROOM_LIVE_MAX_OUTPUT ?? 2048);

const named: [string, ProviderBlock, string | undefined][] = [
  ['ollama', {}, env.TACKROOM_LIVE_OLLAMA],
  ['llamacpp', { url: env.TACKROOM_LIVE_LLAMACPP }, env.TACKROOM_LIVE_LLAMACPP && 'default'],
  ['openai', { url: env.TACKROOM_LIVE_URL }, env.TACKROOM_LIVE_URL && (env.TACKROOM_LIVE_MODEL ?? 'default')],
];

/** The real servers that the environment names. */
export const LIVE = named.flatMap(([name, block, model]) =>
  model ? [{ name, block: { ...block, maxOutput }, model }] : [],
);

if (LIVE.length === 0) {
  throw new Error(
    'Name a real model: TACKROOM_LIVE_OLLAMA=gemma4:12b, TACKROOM_LIVE_LLAMACPP=http://127.0.0.1:8080, or TACKROOM_LIVE_URL with TACKROOM_LIVE_MODEL for any OpenAI-compatible server.',
  );
}
