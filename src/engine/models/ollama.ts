import { createInterface } from 'node:readline';
import { z } from 'zod';
import { sum } from '../collections.pure.ts';
import { InputError } from '../errors.ts';
import { listed } from '../text.pure.ts';
import {
  type ChatOptions,
  type ChatRequest,
  emptyReply,
  type Facts,
  type Message,
  type Provider,
  type PullProgress,
  type Reply,
} from './chat.ts';
import { type Body, type Endpoint, rootOf, Server } from './http.ts';
import { bodyWriter } from './request-body.ts';
import type { ServerSettings } from './settings.ts';

/** Ollama's own default is as little as 4,096 tokens, and all that a model can take rarely fits a laptop. */
const USUAL_CONTEXT = 32_768;
/** Long enough that the model, and with it the prompt cache, outlasts a slow tool call. */
const KEEP_ALIVE = '30m';

const chunkSchema = z.object({
  message: z
    .object({
      content: z.string().nullish(),
      thinking: z.string().nullish(),
      tool_calls: z
        .array(
          z.object({
            id: z.string().nullish(),
            function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
          }),
        )
        .nullish(),
    })
    .nullish(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.int().optional(),
  prompt_eval_cached_count: z.int().default(0),
  eval_count: z.int().default(0),
  // In nanoseconds.
  load_duration: z.number().default(0),
  prompt_eval_duration: z.number().default(0),
  eval_duration: z.number().default(0),
  error: z.string().optional(),
});

const modelsSchema = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      size: z.number().optional(),
      digest: z.string().optional(),
      context_length: z.int().optional(),
      details: z.object({ parameter_size: z.string().optional() }).optional(),
    }),
  ),
});

const showSchema = z.object({
  parameters: z.string().default(''),
  capabilities: z.array(z.string()).optional(),
  model_info: z.record(z.string(), z.unknown()).nullish(),
});

const pullSchema = z.object({
  status: z.string().default(''),
  digest: z.string().optional(),
  total: z.number().default(0),
  completed: z.number().default(0),
  error: z.string().optional(),
});

function serverAt(endpoint: Endpoint): Server {
  return new Server({ ...endpoint, url: rootOf(endpoint.url) });
}

/** Ollama's own interface. Only there can the context be set, and truncation be forbidden. */
export function ollamaProvider(endpoint: Endpoint, settings: Partial<ServerSettings> = {}): Provider {
  const server = serverAt(endpoint);
  return {
    chat: (model, request, options) =>
      server.ask(
        { path: '/api/chat', body: requestBody(model, request, options, settings), signal: options.signal },
        (body) => readReply(server, body, options),
      ),
    listModels: async (signal) =>
      (await server.json({ path: '/api/tags', signal }, modelsSchema)).models.map(
        ({ name, size, details }) => ({
          id: name,
          bytes: size,
          parameters: parametersIn(details?.parameter_size),
        }),
      ),
    inspect: (model, signal) => inspect(server, model, settings, signal),
    isLoading: async (model, signal) => (await inspectLoaded(server, model, signal))?.loaded === false,
    close: () => server.close(),
  };
}

function requestBody(
  model: string,
  { messages, tools, schema, temperature }: ChatRequest,
  { context, maxOutput }: ChatOptions,
  { temperature: usual, think }: Partial<ServerSettings>,
): Buffer {
  return bodyOf(messages, {
    model,
    tools: tools.length ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    format: schema,
    think,
    truncate: false,
    shift: false,
    keep_alive: KEEP_ALIVE,
    options: {
      num_ctx: context ?? USUAL_CONTEXT,
      num_predict: maxOutput ?? undefined,
      temperature: temperature ?? usual,
    },
    stream: true,
  });
}

const bodyOf = bodyWriter(wireMessage);

function wireMessage(message: Message): object {
  const { role, content } = message;
  if (role === 'tool') return { role, content, tool_name: message.name, tool_call_id: message.callId };
  if (role === 'user') return { role, content, images: message.images?.map(({ base64 }) => base64) };
  if (role !== 'assistant') return { role, content };
  const calls = message.calls.map(({ id, name, args }, index) => ({
    id,
    function: { index, name, arguments: JSON.parse(args) as unknown },
  }));
  return {
    role,
    content,
    thinking: message.reasoning || undefined,
    tool_calls: calls.length ? calls : undefined,
  };
}

async function* linesOf<T>(body: Body, schema: z.ZodType<T>): AsyncGenerator<T> {
  const lines = createInterface(body).on('error', () => undefined);
  for await (const line of lines) if (line.trim()) yield schema.parse(JSON.parse(line));
}

async function readReply(server: Server, body: Body, options: ChatOptions): Promise<Reply> {
  const reply = emptyReply();
  for await (const { message, error, ...chunk } of linesOf(body, chunkSchema)) {
    if (error) throw server.failure(500, error);
    reply.content += message?.content ?? '';
    reply.reasoning += message?.thinking ?? '';
    // Each call comes whole, and some versions give them all the same index.
    for (const { id, function: call } of message?.tool_calls ?? []) {
      reply.calls.push({ id: id ?? '', name: call.name, args: JSON.stringify(call.arguments ?? {}) });
    }
    if (chunk.done) {
      const { prompt_eval_count: input, eval_count: output, prompt_eval_cached_count: cached } = chunk;
      return {
        ...reply,
        cutOff: chunk.done_reason === 'length',
        usage: input === undefined ? null : { input, output, cached },
        timing: {
          waitMs: chunk.load_duration / 1e6,
          prefillMs: chunk.prompt_eval_duration / 1e6,
          generationMs: chunk.eval_duration / 1e6,
        },
      };
    }
    options.onSign?.({ phase: 'generating' });
    if (options.isLate?.()) return { ...reply, cutOff: true };
  }
  throw new Error('the reply broke off before its end');
}

/** "12.2B" and the like, as a number. */
export function parametersIn(size: string | null | undefined): number | undefined {
  const [, figure, unit] = /^([\d.]+)([MBT])/.exec(size ?? '') ?? [];
  return unit === undefined ? undefined : Math.round(Number(figure) * 1000 ** ('MBT'.indexOf(unit) + 2));
}

function isNamed(model: string): (entry: { name: string }) => boolean {
  const wanted = model.toLowerCase();
  return ({ name }) => [wanted, `${wanted}:latest`].includes(name.toLowerCase());
}

/** What a running Ollama says of a model in memory, or nothing if the server is no Ollama. */
export async function inspectLoaded(
  server: Server,
  model: string,
  signal: AbortSignal,
): Promise<Facts | undefined> {
  const root = rootOf(server.endpoint.url);
  const [about, running] = await Promise.all([
    server.jsonIfAny({ path: `${root}/api/version`, signal }, z.object({ version: z.string() })),
    server.jsonIfAny({ path: `${root}/api/ps`, signal }, modelsSchema),
  ]);
  if (!about && !running) return undefined;
  const entry = running?.models.find(isNamed(model));
  return {
    server: `Ollama ${about?.version ?? ''}`.trim(),
    loaded: entry !== undefined,
    context: entry?.context_length,
    digest: entry?.digest,
  };
}

async function inspect(
  server: Server,
  model: string,
  settings: Partial<ServerSettings>,
  signal: AbortSignal,
): Promise<Facts> {
  const [{ models }, shown, running] = await Promise.all([
    server.json({ path: '/api/tags', signal }, modelsSchema),
    server.jsonIfAny({ path: '/api/show', body: { model }, signal }, showSchema),
    inspectLoaded(server, model, signal),
  ]);
  const entry = models.find(isNamed(model));
  if (!entry && !shown) {
    const has = models.length ? `It has ${listed(models.map(({ name }) => name))}.` : 'It has no models yet.';
    throw new InputError(
      `Ollama at ${server.endpoint.url} does not have ${model}. ${has} Run \`ollama pull ${model}\`, or pull it in Settings.`,
    );
  }
  const info = shown?.model_info ?? {};
  const most = Number(info[`${String(info['general.architecture'])}.context_length`] ?? Infinity);
  const ownDefault = /^num_ctx\s+(\d+)/m.exec(shown?.parameters ?? '')?.[1];
  return {
    ...running,
    digest: entry?.digest,
    parameters: parametersIn(entry?.details?.parameter_size),
    label: [info['general.architecture'], info['general.size_label']].filter(Boolean).join(' '),
    wantedContext: Math.min(most, settings.context ?? Number(ownDefault ?? USUAL_CONTEXT)),
    tools: shown?.capabilities?.includes('tools'),
    reasoning: shown?.capabilities?.includes('thinking'),
  };
}

/** Has Ollama download a model. A pull that is stopped goes on from there the next time. */
export async function* pullFromOllama(
  endpoint: Endpoint,
  model: string,
  signal: AbortSignal,
): AsyncGenerator<PullProgress> {
  const server = serverAt(endpoint);
  const layers = new Map<string, { completed: number; total: number }>();
  try {
    const body = await server.open({ path: '/api/pull', body: { model, stream: true }, signal });
    for await (const { status, digest, error, ...bytes } of linesOf(body, pullSchema)) {
      if (error)
        throw new InputError(
          `Ollama could not pull ${model}: ${error}. Check the name at ollama.com/library.`,
        );
      if (digest) layers.set(digest, bytes);
      const all = (field: 'completed' | 'total'): number =>
        sum(Array.from(layers.values(), (layer) => layer[field]));
      yield { status, completed: all('completed'), total: all('total') };
      if (status === 'success') return;
    }
    throw new Error('the pull broke off before its end');
  } catch (error) {
    throw server.sort(error, signal);
  } finally {
    await server.close();
  }
}
