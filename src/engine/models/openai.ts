import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import { OutageError } from '../errors.ts';
import {
  type ChatOptions,
  type ChatRequest,
  emptyReply,
  type Message,
  type Provider,
  RefusedError,
  type Reply,
  type ToolCall,
} from './chat.ts';
import { type Body, type Endpoint, Server } from './http.ts';
import { inspectCompatible, listCompatible } from './openai-facts.ts';
import { bodyWriter } from './request-body.ts';
import type { ServerSettings } from './settings.ts';

const callDeltaSchema = z.object({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
});

const deltaSchema = z.object({
  content: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  reasoning: z.string().nullish(),
  tool_calls: z.array(callDeltaSchema).nullish(),
});

/** A piece of a stream, or a whole reply from a server that does not stream. */
const chunkSchema = z.object({
  choices: z
    .array(
      z.object({
        delta: deltaSchema.nullish(),
        message: deltaSchema.nullish(),
        finish_reason: z.string().nullish(),
      }),
    )
    .nullish(),
  usage: z
    .object({
      prompt_tokens: z.int().nonnegative(),
      completion_tokens: z.int().nonnegative(),
      total_tokens: z.int().nullish().catch(null),
      prompt_tokens_details: z.object({ cached_tokens: z.int().nullish() }).nullish(),
    })
    .nullish()
    .catch(null),
  error: z.unknown().optional(),
  // These two are llama.cpp's.
  timings: z
    .object({ cache_n: z.int().optional(), prompt_ms: z.number(), predicted_ms: z.number() })
    .nullish()
    .catch(null),
  prompt_progress: z.object({ total: z.int(), cache: z.int(), processed: z.int() }).nullish().catch(null),
});

/** How OpenRouter, vLLM and DeepSeek end a reply that they failed to finish. */
const BROKEN_OFF = ['error', 'abort', 'insufficient_system_resource'];

const LOADING_POLL_MS = 1000;
const LOADING_POLLS = 900;

/** Any server that speaks OpenAI's chat completions, llama.cpp and LM Studio among them. */
export function openAiProvider(endpoint: Endpoint, settings: Partial<ServerSettings> = {}): Provider {
  // A server's docs often give the whole address of the call.
  const server = new Server({ ...endpoint, url: endpoint.url.replace(/\/chat\/completions\/*$/, '') });
  return {
    async chat(model, request, options) {
      const { signal } = options;
      const question = {
        path: '/chat/completions',
        body: requestBody(model, request, options, settings),
        signal,
      };
      // llama.cpp listens before it has read the weights, which can take longer than any retry.
      for (let polls = 0; ; polls++) {
        try {
          return await server.ask(question, (body) => readReply(server, body, options));
        } catch (error) {
          if (!saysLoading(error) || polls === LOADING_POLLS) throw error;
          options.onSign?.({ phase: 'loading' });
          await sleep(LOADING_POLL_MS, undefined, { signal });
        }
      }
    },
    listModels: (signal) => listCompatible(server, signal),
    inspect: (model, signal) => inspectCompatible(server, settings, model, signal),
    isLoading: async (model, signal) =>
      settings.type === 'lmstudio' &&
      (await inspectCompatible(server, settings, model, signal)).loaded === false,
    close: () => server.close(),
  };
}

function saysLoading(error: unknown): boolean {
  return error instanceof OutageError && /503.*Loading model/.test(error.message);
}

function requestBody(
  model: string,
  { messages, tools, schema, temperature }: ChatRequest,
  { maxOutput }: ChatOptions,
  { type, url = '', temperature: usual, think }: Partial<ServerSettings>,
): Buffer {
  return bodyOf(messages, {
    model,
    tools: tools.length ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    response_format: schema && { type: 'json_schema', json_schema: { name: 'reply', schema } },
    // OpenAI itself has renamed the field, and refuses the old name for its newer models.
    [url.startsWith('https://api.openai.com/') ? 'max_completion_tokens' : 'max_tokens']:
      maxOutput ?? undefined,
    temperature: temperature ?? usual,
    chat_template_kwargs: think === undefined ? undefined : { enable_thinking: think },
    return_progress: type === 'llamacpp' || undefined,
    stream: true,
    stream_options: { include_usage: true },
  });
}

const bodyOf = bodyWriter(wireMessage);

function wireMessage(message: Message): object {
  const { role, content } = message;
  if (role === 'tool') return { role, content, tool_call_id: message.callId };
  if (role === 'user' && message.images) {
    const images = message.images.map(({ mediaType, base64 }) => ({
      type: 'image_url',
      image_url: { url: `data:${mediaType};base64,${base64}` },
    }));
    return { role, content: [...images, { type: 'text', text: content }] };
  }
  if (role !== 'assistant') return { role, content };
  const calls = message.calls.map(({ id, name, args }) => ({
    id,
    type: 'function',
    function: { name, arguments: args },
  }));
  return {
    role,
    content,
    // A server reads reasoning from the field in which it sends it.
    [message.carried === 'reasoning' ? 'reasoning' : 'reasoning_content']: message.reasoning || undefined,
    tool_calls: calls.length ? calls : undefined,
  };
}

async function readReply(server: Server, body: Body, options: ChatOptions): Promise<Reply> {
  const reply = emptyReply();
  const callsByIndex = new Map<number, ToolCall>();
  const stream = { begun: false, finished: false, late: false };

  function take(json: unknown): void {
    const { choices, usage, error, timings, prompt_progress: progress } = chunkSchema.parse(json);
    if (error) throw server.failure(500, JSON.stringify(error));
    if (usage) {
      const cached = usage.prompt_tokens_details?.cached_tokens ?? timings?.cache_n ?? 0;
      // Some servers count reasoning only in the total.
      const output = Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens);
      reply.usage = { input: usage.prompt_tokens, output, cached };
    }
    if (timings)
      reply.timing = { waitMs: 0, prefillMs: timings.prompt_ms, generationMs: timings.predicted_ms };
    if (progress) {
      const { processed: done, cache: cached, total } = progress;
      options.onSign?.({ phase: 'prefill', prompt: { done, cached, total } });
    }
    const choice = choices?.[0];
    const delta = choice?.delta ?? choice?.message;
    reply.content += delta?.content ?? '';
    reply.reasoning += delta?.reasoning_content ?? delta?.reasoning ?? '';
    if (delta?.reasoning && !delta.reasoning_content) reply.carried = 'reasoning';
    if ([delta?.content, delta?.reasoning_content, delta?.reasoning, delta?.tool_calls].some(Boolean)) {
      options.onSign?.({ phase: 'generating' });
      stream.late = options.isLate?.() ?? false;
    }
    delta?.tool_calls?.forEach((piece, index) => takeCall(choice?.delta ? piece : { ...piece, index }));
    const reason = choice?.finish_reason ?? '';
    if (BROKEN_OFF.includes(reason)) throw new Error(`the reply ended with "${reason}"`);
    if (reason === 'content_filter') throw new RefusedError("The provider's filter stopped the reply.");
    if (reason === 'length') reply.cutOff = true;
    if (choice) stream.begun = true;
    if (reason || choice?.message) stream.finished = true;
  }

  function takeCall({ index, id, function: part }: z.infer<typeof callDeltaSchema>): void {
    let call = callsByIndex.get(index ?? 0);
    // Some servers give every call index 0 and no id, so a name also starts a new one.
    if (!call || (part?.name && (!id || id !== call.id))) {
      call = { id: id ?? '', name: part?.name ?? '', args: '' };
      callsByIndex.set(index ?? 0, call);
      reply.calls.push(call);
    }
    const args = part?.arguments ?? '';
    call.args += typeof args === 'string' ? args : JSON.stringify(args);
  }

  const parser = createParser({
    onEvent({ data }) {
      if (data === '[DONE]') stream.finished = true;
      else take(JSON.parse(data));
    },
  });
  // A server may ignore `stream`, and a home-made one often states no content type.
  let whole = '';
  let streaming: boolean | undefined;
  const decoder = new TextDecoder();
  for await (const bytes of body as AsyncIterable<Uint8Array>) {
    const text = decoder.decode(bytes, { stream: true });
    if (text.trim()) streaming ??= !text.trimStart().startsWith('{');
    if (streaming) parser.feed(text);
    else whole += text;
    if (stream.late && !stream.finished) return { ...reply, cutOff: true };
  }
  if (streaming === false) take(JSON.parse(whole));
  else parser.feed('\n\n');

  if (!stream.begun) throw new Error('what it sent holds no chat completion');
  if (!stream.finished) throw new Error('the reply broke off before its end');
  return reply;
}
