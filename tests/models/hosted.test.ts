// The services' own libraries, against scripted servers on loopback.
import type { ServerResponse } from 'node:http';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { httpServer, type Json, ranOn, sendEvents } from './servers.ts';

const KEY = 'planted-key-123';
const ANSWER = { path: 'output/answer.txt', content: 'right' };
const STATED = { context: 200_000, tools: 'native', keyEnv: 'PLANTED_KEY' };

beforeEach(() => {
  vi.stubEnv('PLANTED_KEY', KEY);
  return () => vi.unstubAllEnvs();
});

function geminiReply({ contents }: Json, response: ServerResponse) {
  const parts =
    contents.length === 1
      ? [
          { text: 'Plan.', thought: true },
          { functionCall: { name: 'write', args: ANSWER }, thoughtSignature: 'SIGNED' },
        ]
      : [{ text: 'Done.' }];
  const usageMetadata = {
    promptTokenCount: 1000,
    cachedContentTokenCount: 400,
    candidatesTokenCount: 60,
    thoughtsTokenCount: 40,
  };
  sendEvents(response, [
    { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata },
  ]);
}

function claudeReply({ messages }: Json, response: ServerResponse, whole = true) {
  const block = (index: number, content_block: object, ...deltas: object[]) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  const first = messages.length === 1;
  const blocks = first
    ? [
        ...block(
          0,
          { type: 'thinking', thinking: '' },
          { type: 'thinking_delta', thinking: 'Plan.' },
          { type: 'signature_delta', signature: 'SIGNED' },
        ),
        ...block(
          1,
          { type: 'tool_use', id: 'toolu_1', name: 'write', input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(ANSWER) },
        ),
      ]
    : block(0, { type: 'text', text: '' }, { type: 'text_delta', text: 'Done.' });
  const usage = { input_tokens: 200, cache_read_input_tokens: 400, cache_creation_input_tokens: 400 };
  const end = [
    {
      type: 'message_delta',
      delta: { stop_reason: first ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 100 },
    },
    { type: 'message_stop' },
  ];
  sendEvents(response, [
    { type: 'message_start', message: { id: 'm', role: 'assistant', usage } },
    ...blocks,
    ...(whole ? end : []),
  ]);
}

const prices = (model: string) => ({ [model]: { input: 1000, output: 2000, cached: 100 } });

describe.each(['gemini', 'vertex'])('%s', (type) => {
  const model = 'gemini-3-flash';

  test('gets its thought signature back, and is charged for its thoughts', async () => {
    const server = await httpServer(({ body }, response) => geminiReply(body, response));
    const { rollout, steps, view } = await ranOn(
      { ...STATED, type, url: server.url, prices: prices(model) },
      model,
    );
    expect(rollout).toMatchObject({ status: 'delivered', ending: 'finished' });
    expect(steps.map(({ reasoning }) => reasoning)).toContain('Plan.');

    const { path, headers, body } = server.heard[1];
    expect([path, headers['x-goog-api-key']]).toEqual([
      `/models/${model}:streamGenerateContent?alt=sse`,
      KEY,
    ]);
    expect(body.contents[1].parts.at(-1)).toMatchObject({
      functionCall: { args: ANSWER },
      thoughtSignature: 'SIGNED',
    });
    expect(body.contents[2].parts[0].functionResponse.name).toBe('write');
    expect(view().usd).toBeCloseTo(2 * (0.6 + 0.04 + 0.2));
  });

  test('answers a bad key with 400, which fails at once and names the variable', async () => {
    const error = { code: 400, message: `API key not valid: ${KEY}`, status: 'INVALID_ARGUMENT' };
    const server = await httpServer((_, response) => response.writeHead(400).end(JSON.stringify({ error })));
    await expect(ranOn({ ...STATED, type, url: server.url }, model)).rejects.toThrow(
      /\[key\].*Check the key in PLANTED_KEY/,
    );
    expect(server.heard).toHaveLength(1);
  });
});

describe('anthropic', () => {
  const model = 'claude-sonnet-4-5';
  const on = (url: string) => ({ ...STATED, type: 'anthropic', url, prices: prices(model) });

  test('gets its signed thinking back, is asked to cache, and is charged for writing the cache', async () => {
    const server = await httpServer(({ body }, response) => claudeReply(body, response));
    const { rollout, view } = await ranOn(on(server.url), model);
    expect(rollout).toMatchObject({ status: 'delivered', ending: 'finished' });

    const { headers, body } = server.heard[1];
    expect(headers['x-api-key']).toBe(KEY);
    expect(body.messages[1].content).toMatchObject([
      { thinking: 'Plan.', signature: 'SIGNED' },
      { id: 'toolu_1', input: ANSWER },
    ]);
    expect(body.messages[2].content).toMatchObject([
      { tool_use_id: 'toolu_1', cache_control: { type: 'ephemeral' } },
    ]);
    expect(view().usd).toBeCloseTo(2 * (0.2 + 0.04 + 0.5 + 0.2));
  });

  test('is asked again after a 429 and after a stream that breaks off', async () => {
    const server = await httpServer(({ body }, response) => {
      if (server.heard.length === 1) return response.writeHead(429, { 'retry-after': '0.01' }).end('{}');
      claudeReply(body, response, server.heard.length > 2);
    });
    const { notices, calls } = await ranOn(on(server.url), model);
    expect(notices).toEqual([expect.stringMatching(/429.*in 0\.01 s/), expect.stringContaining('broke off')]);
    expect(calls).toHaveLength(1);
  });

  test('has no price until one is given, so a limit in dollars is refused', async () => {
    const spec = { providers: {}, models: { solver: `anthropic/${model}` }, limits: { usd: 1 } };
    await expect(ranOn({}, model, { spec })).rejects.toThrow(/needs the price of anthropic\/claude/);
  });
});
