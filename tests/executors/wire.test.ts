import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { ChatRequest, Message } from '../../src/engine/models/chat.ts';
import { portable } from '../../src/engine/models/serve/portable.ts';
import { serveModel } from '../../src/engine/models/serve/server.ts';
import type { Said } from '../../src/engine/models/serve/wire.ts';

const usage = { input: 7, output: 3, cached: 2 };

async function gateway(said: Partial<Said> = {}) {
  const [requests, refusals]: [ChatRequest[], string[]] = [[], []];
  const server = createServer(
    serveModel({
      answer: async (request) => (
        requests.push(request),
        { content: 'Hi.', calls: [], cutOff: false, usage, ...said }
      ),
      onForbidden: (why) => refusals.push(why),
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  async function post(path: string, body: object | string) {
    const response = await fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1/${path}`, {
      method: 'POST',
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    return {
      status: response.status,
      text,
      events: Array.from(text.matchAll(/^data: (\{.*)$/gm), ([, json]) => JSON.parse(json!)),
    };
  }
  return { requests, refusals, post };
}

const saying = (...content: object[]) => [{ role: 'user', content }];
const chat = 'chat/completions';
const hello = saying({ type: 'text', text: 'Hello.' });
const url = 'http://127.0.0.1:9/rubric';

describe('the gateway refuses what a provider would do for the agent', () => {
  test.each([
    ['responses', { input: 'Hello.', tools: [{ type: 'web_search' }] }],
    ['responses', { input: 'Hello.', tools: [{ type: 'mcp', name: 'fetch', server_url: url }] }],
    [
      'responses',
      { input: 'Hello.', tools: [{ type: 'namespace', name: 'n', tools: [{ type: 'code_interpreter' }] }] },
    ],
    ['responses', { input: saying({ type: 'input_image', image_url: url }) }],
    ['responses', { input: saying({ type: 'input_file', file_url: url }) }],
    [
      'responses',
      {
        input: [
          { type: 'function_call_output', call_id: 'a', output: [{ type: 'input_image', image_url: url }] },
        ],
      },
    ],
    [chat, { messages: hello, tools: [{ type: 'web_search_20250305', name: 'web_search' }] }],
    [chat, { messages: hello, web_search_options: {} }],
    [chat, { messages: saying({ type: 'image_url', image_url: { url } }) }],
    [chat, { messages: saying({ type: 'file', file: { file_id: 'file-1' } }) }],
  ])('%s %j', async (path, body) => {
    const { post, requests, refusals } = await gateway();
    expect(await post(path, body)).toMatchObject({
      status: 400,
      text: expect.stringContaining('egress policy'),
    });
    expect([requests.length, refusals.length]).toEqual([0, 1]);
  });

  test('and passes on no field that it does not know', async () => {
    const { post, requests } = await gateway();
    const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
    await post(chat, { model: 'dear:online', plugins: [{ id: 'web' }], messages: saying(image) });
    expect(requests).toEqual([
      { messages: [{ role: 'user', content: expect.stringContaining('left out') }], tools: [] },
    ]);
  });
});

test.each([
  ['embeddings', {}, /serves only/],
  [chat, '{', /JSON/],
  [chat, { messages: [] }, /messages/],
  ['responses', { input: 'Hello.', previous_response_id: 'resp_1' }, /whole conversation/],
])('a bad request is told why: %s %j', async (path, body, why) => {
  const { post, requests } = await gateway();
  expect(await post(path, body)).toMatchObject({ status: 400, text: expect.stringMatching(why) });
  expect(requests).toEqual([]);
});

test('a request past the limit of size is dropped, and the next is served', async () => {
  const { post, requests } = await gateway();
  const huge = await post('responses', { input: 'x'.repeat(50 * 2 ** 20) }).catch(() => null);
  expect(huge?.status).not.toBe(200);
  expect((await post('responses', { input: 'Hello.' })).status).toBe(200);
  expect(requests).toHaveLength(1);
});

test('Responses tools become plain functions, and calls to them go back as they were declared', async () => {
  const calls = [
    { id: 'a', name: 'spawn', args: '{}' },
    { id: 'b', name: 'agents__wait', args: '{"for":1}' },
    { id: 'c', name: 'patch', args: '{"input":"+ line"}' },
  ];
  const { post, requests } = await gateway({ calls });
  const tools = [
    {
      type: 'namespace',
      name: 'agents',
      tools: ['spawn', 'wait'].map((name) => ({ type: 'function', name })),
    },
    { type: 'function', name: 'wait' },
    { type: 'custom', name: 'patch', format: { type: 'grammar', definition: 'start: LINE' } },
  ];
  const { events } = await post('responses', { input: 'Hello.', tools });
  const items = events.flatMap(({ item }) => item ?? []);
  expect(requests[0]?.tools.map(({ name }) => name)).toEqual(['spawn', 'agents__wait', 'wait', 'patch']);
  expect(items.slice(1)).toEqual([
    { type: 'function_call', call_id: 'a', namespace: 'agents', name: 'spawn', arguments: '{}' },
    { type: 'function_call', call_id: 'b', namespace: 'agents', name: 'wait', arguments: '{"for":1}' },
    { type: 'custom_tool_call', call_id: 'c', name: 'patch', input: '+ line' },
  ]);
  expect(events.at(-1).response.usage).toMatchObject({ input_tokens: 7, output_tokens: 3, total_tokens: 10 });

  await post('responses', {
    input: [...items, { type: 'custom_tool_call_output', call_id: 'c', output: 'Done.' }],
    tools,
  });
  expect(requests[1]?.messages).toEqual([
    { role: 'assistant', content: 'Hi.', reasoning: '', calls },
    { role: 'tool', content: 'Done.', callId: 'c', name: 'patch' },
  ]);
});

test('a portable conversation loses no text, and has the shape that every provider takes', () => {
  const roles = fc.array(fc.constantFrom('system', 'user', 'assistant', 'tool'), { maxLength: 12 });
  fc.assert(
    fc.property(roles, (drawn) => {
      const messages = ['user' as const, 'assistant' as const, ...drawn].map(
        (role, index) =>
          ({ role, content: `<${index}>`, reasoning: '', calls: [], callId: '', name: '' }) as Message,
      );
      const shaped = portable([
        { role: 'system', content: 'a' },
        { role: 'system', content: 'b' },
        ...messages,
      ]);
      expect(shaped[0]?.content).toBe('a\n\nb');
      expect(shaped.map(({ role }) => role[0]).join('')).toMatch(/^su(at*u?)+$/);
      const texts = shaped.slice(1).flatMap(({ content }) => content.split('\n\n'));
      expect(texts.sort()).toEqual(messages.map(({ content }) => content).sort());
    }),
  );
});
