import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import type { ChatOptions, ChatRequest, Message, Provider, Reply, ToolCall } from './chat.ts';
import { type Body, type Endpoint, Server } from './http.ts';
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
      prompt_tokens_details: z.object({ cached_tokens: z.int().nullish() }).nullish(),
    })
    .nullish()
    .catch(null),
  error: z.unknown().optional(),
});

const modelsSchema = z.object({ data: z.array(z.object({ id: z.string() })) });

/** Any server that speaks OpenAI's chat completions. */
export function openAiProvider(endpoint: Endpoint, settings: Partial<ServerSettings> = {}): Provider {
  const server = new Server(endpoint);
  return {
    chat: (model, request, options) =>
      server.ask(
        { path: '/chat/completions', json: requestJson(model, request, settings), signal: options.signal },
        (body, type) => readReply(server, body, type, options),
      ),
    listModels: (signal) =>
      server.ask({ path: '/models', signal }, async (body) =>
        modelsSchema.parse(await body.json()).data.map(({ id }) => id),
      ),
    close: () => server.close(),
  };
}

function requestJson(
  model: string,
  { messages, tools }: ChatRequest,
  settings: Partial<ServerSettings>,
): string {
  return JSON.stringify({
    model,
    messages: messages.map(wireMessage),
    tools: tools.length ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    max_tokens: settings.maxOutput,
    temperature: settings.temperature,
    stream: true,
    stream_options: { include_usage: true },
  });
}

function wireMessage(message: Message): object {
  const { role, content } = message;
  if (role === 'tool') return { role, content, tool_call_id: message.callId };
  if (role !== 'assistant') return { role, content };
  const calls = message.calls.map(({ id, name, args }) => ({
    id,
    type: 'function',
    function: { name, arguments: args },
  }));
  return {
    role,
    content,
    reasoning_content: message.reasoning || undefined,
    tool_calls: calls.length ? calls : undefined,
  };
}

async function readReply(
  server: Server,
  body: Body,
  type: string,
  { deadline }: ChatOptions,
): Promise<Reply> {
  const reply: Reply = { content: '', reasoning: '', calls: [], cutOff: false, usage: null };
  const callsByIndex = new Map<number, ToolCall>();
  const stream = { finished: false };

  function take(json: unknown): void {
    const { choices, usage, error } = chunkSchema.parse(json);
    if (error) throw server.failure(500, JSON.stringify(error));
    if (usage) {
      const cached = usage.prompt_tokens_details?.cached_tokens ?? 0;
      reply.usage = { input: usage.prompt_tokens, output: usage.completion_tokens, cached };
    }
    const choice = choices?.[0];
    const delta = choice?.delta ?? choice?.message;
    reply.content += delta?.content ?? '';
    reply.reasoning += delta?.reasoning_content ?? delta?.reasoning ?? '';
    for (const piece of delta?.tool_calls ?? []) takeCall(piece);
    if (choice?.finish_reason === 'length') reply.cutOff = true;
    if (choice?.finish_reason || choice?.message) stream.finished = true;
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

  if (type.includes('json')) {
    take(await body.json());
  } else {
    const decoder = new TextDecoder();
    const parser = createParser({
      onEvent({ data }) {
        if (data === '[DONE]') stream.finished = true;
        else take(JSON.parse(data));
      },
    });
    for await (const bytes of body as AsyncIterable<Uint8Array>) {
      parser.feed(decoder.decode(bytes, { stream: true }));
      if (!stream.finished && performance.now() > deadline) return { ...reply, cutOff: true };
    }
  }
  if (!stream.finished) throw new Error('the reply broke off before its end');
  return reply;
}
