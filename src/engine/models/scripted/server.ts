import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { messageOf } from '../../errors.ts';
import type { Script, ScriptedFailure, ScriptedMessage, ScriptedTurn } from './script.ts';

export type * from './script.ts';

export interface ScriptServer {
  /** Ends in `/v1`. */
  url: string;
  /** Also drops requests that still wait for their script. */
  close(): Promise<void>;
}

/** There is no tokenizer here, so every token count is this estimate. */
const CHARACTERS_PER_TOKEN = 4;

const wireMessage = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: z.union([z.string(), z.array(z.object({ text: z.string().default('') }))]).nullish(),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .nullish(),
});

const wireRequest = z.object({
  model: z.string(),
  messages: z.array(wireMessage),
  tools: z.array(z.object({ function: z.object({ name: z.string() }) })).default([]),
  stream: z.boolean().default(false),
});

type WireRequest = z.infer<typeof wireRequest>;

interface Answer {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** Serves `script` on loopback as an OpenAI-compatible model named `scripted`. */
export async function serveScript(script: Script): Promise<ScriptServer> {
  // Idle connections stay open: closing one just as a client reuses it would look like an outage.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    void answer(script, request)
      .catch((error: unknown) => failure({ status: 500, error: `The script failed: ${messageOf(error)}` }))
      .then(({ status, headers, body }) => response.writeHead(status, headers).end(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function answer(script: Script, request: IncomingMessage): Promise<Answer> {
  const route = `${request.method ?? ''} ${request.url ?? ''}`;
  if (route === 'GET /v1/models')
    return json({ object: 'list', data: [{ id: 'scripted', object: 'model' }] });
  if (route !== 'POST /v1/chat/completions') return failure({ status: 404, error: `No route ${route}` });

  const body = await text(request);
  let wire: WireRequest;
  try {
    wire = wireRequest.parse(JSON.parse(body));
  } catch (error) {
    return failure({ status: 400, error: messageOf(error) });
  }
  const reply = await script({
    model: wire.model,
    messages: wire.messages.map(plainMessage),
    tools: wire.tools.map((tool) => tool.function.name),
    headers: request.headers,
    body,
  });
  return 'status' in reply ? failure(reply) : completion(wire, body, reply);
}

function plainMessage({ role, content, tool_calls }: z.infer<typeof wireMessage>): ScriptedMessage {
  return {
    role: role === 'developer' ? 'system' : role,
    content: Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? ''),
    calls: (tool_calls ?? []).map(({ id, function: call }) => ({
      id,
      name: call.name,
      args: call.arguments,
    })),
  };
}

function completion(request: WireRequest, body: string, turn: ScriptedTurn): Answer {
  const position = request.messages.length;
  const calls = (turn.calls ?? []).map(({ name, args }, index) => ({
    index,
    id: `call_${position}_${index}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }));
  const message = {
    role: 'assistant',
    content: turn.text ?? null,
    reasoning_content: turn.reasoning,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  const finish_reason = turn.finish ?? (calls.length > 0 ? 'tool_calls' : 'stop');
  const prompt_tokens = estimateTokens([body]);
  const completion_tokens = estimateTokens([
    turn.text ?? '',
    turn.reasoning ?? '',
    ...calls.map((call) => call.function.name + call.function.arguments),
  ]);
  const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
  const head = { id: `scripted-${position}`, created: 0, model: request.model };

  if (!request.stream) {
    return json({
      ...head,
      object: 'chat.completion',
      choices: [{ index: 0, message, finish_reason }],
      usage,
    });
  }
  const events = [
    { choices: [{ index: 0, delta: message, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage },
  ].map((chunk) => JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk }));
  return {
    status: 200,
    headers: { 'content-type': 'text/event-stream' },
    body: [...events, '[DONE]'].map((data) => `data: ${data}\n\n`).join(''),
  };
}

function estimateTokens(texts: string[]): number {
  return Math.ceil(texts.reduce((sum, { length }) => sum + length, 0) / CHARACTERS_PER_TOKEN);
}

function json(value: unknown): Answer {
  return { status: 200, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}

function failure({ status, error, headers }: ScriptedFailure): Answer {
  const plain = json({ error: { message: error } });
  return { ...plain, status, headers: { ...plain.headers, ...headers } };
}
