import { z } from 'zod';
import type { Facts, ModelInfo } from './chat.ts';
import { rootOf, type Server } from './http.ts';
import { inspectLoaded, parametersIn } from './ollama.ts';
import { isLocal, type ServerSettings } from './settings.ts';

const BATCHING_SLOTS = 8;

const count = z.number().positive().optional().catch(undefined);

const modelsSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: z.string().nullish(),
      // As vLLM, OpenRouter and llama.cpp have it.
      max_model_len: count,
      context_length: count,
      meta: z.object({ n_params: count, size: count }).nullish(),
    }),
  ),
});

const llamaSchema = z.object({
  default_generation_settings: z.object({ n_ctx: count }),
  total_slots: count,
  build_info: z.string().optional(),
  model_path: z.string().optional(),
  chat_template_caps: z.object({ supports_tools: z.boolean().optional() }).optional(),
});

const lmStudioSchema = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      params_string: z.string().nullish(),
      loaded_instances: z.array(
        z.object({ id: z.string(), config: z.object({ context_length: count, parallel: count }) }),
      ),
    }),
  ),
});

const olderLmStudioSchema = z.object({
  data: z.array(z.object({ id: z.string(), state: z.string(), loaded_context_length: count })),
});

function modelsIn({ data }: z.infer<typeof modelsSchema>): ModelInfo[] {
  return data.map(({ id, max_model_len, context_length, meta }) => ({
    id,
    bytes: meta?.size,
    parameters: meta?.n_params,
    context: max_model_len ?? context_length,
  }));
}

export async function listCompatible(server: Server, signal: AbortSignal): Promise<ModelInfo[]> {
  return modelsIn(await server.json({ path: '/models', signal }, modelsSchema));
}

type Inspector = (server: Server, model: string, signal: AbortSignal) => Promise<Facts | undefined>;

const inspectLlama: Inspector = async (server, model, signal) => {
  const path = `${rootOf(server.endpoint.url)}/props?model=${encodeURIComponent(model)}`;
  const props = await server.jsonIfAny({ path, signal }, llamaSchema);
  const file = props?.model_path?.split(/[/\\]/).at(-1);
  return (
    props && {
      server: `llama.cpp ${props.build_info ?? ''}`.trim(),
      // It gives no hash of the weights, so their file's name stands for them.
      digest: file,
      label: file,
      slots: props.total_slots,
      context: props.default_generation_settings.n_ctx,
      tools: props.chat_template_caps?.supports_tools,
    }
  );
};

const inspectLmStudio: Inspector = async (server, model, signal) => {
  const root = rootOf(server.endpoint.url);
  const listing = await server.jsonIfAny({ path: `${root}/api/v1/models`, signal }, lmStudioSchema);
  if (listing) {
    const entry = listing.models.find(
      ({ key, loaded_instances }) => key === model || loaded_instances.some(({ id }) => id === model),
    );
    const instance = entry?.loaded_instances.find(({ id }) => id === model) ?? entry?.loaded_instances[0];
    return {
      server: 'LM Studio',
      loaded: instance !== undefined,
      context: instance?.config.context_length,
      slots: instance?.config.parallel,
      parameters: parametersIn(entry?.params_string),
    };
  }
  const older = await server.jsonIfAny({ path: `${root}/api/v0/models`, signal }, olderLmStudioSchema);
  const entry = older?.data.find(({ id }) => id === model);
  return (
    entry && { server: 'LM Studio', loaded: entry.state === 'loaded', context: entry.loaded_context_length }
  );
};

const inspectOllama: Inspector = async (server, model, signal) => {
  const facts = await inspectLoaded(server, model, signal);
  const warning =
    'This is Ollama behind its OpenAI interface, where the context cannot be set and an overlong prompt is cut without a word. Give the provider type: ollama.';
  return facts && { ...facts, warning };
};

/** The protocol tells little, so a local server is also asked in the ways of those that it may be. */
export async function inspectCompatible(
  server: Server,
  { type = 'openai' }: Partial<ServerSettings>,
  model: string,
  signal: AbortSignal,
): Promise<Facts> {
  const listing = await server.jsonIfAny({ path: '/models', signal }, modelsSchema);
  const models = listing ? modelsIn(listing) : [];
  // A server with one model answers to any name.
  const { context, parameters } =
    (models.length === 1 ? models[0] : models.find(({ id }) => id === model)) ?? {};

  const local = isLocal({ type, url: server.endpoint.url });
  const known = type === 'llamacpp' ? [inspectLlama] : type === 'lmstudio' ? [inspectLmStudio] : null;
  for (const inspect of known ?? (local ? [inspectLlama, inspectLmStudio, inspectOllama] : [])) {
    const facts = await inspect(server, model, signal);
    if (facts) return { parameters, ...facts };
  }
  // vLLM takes hundreds of requests at once, and does not say how many.
  return { context, parameters, slots: listing?.data[0]?.owned_by === 'vllm' ? BATCHING_SLOTS : undefined };
}
