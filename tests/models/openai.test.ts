import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { InputError, OutageError } from '../../src/engine/errors.ts';
import { RefusedError } from '../../src/engine/models/chat.ts';
import { openAiProvider } from '../../src/engine/models/openai.ts';

const event = (delta: object, finish_reason?: string) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;

async function ask(answer: (response: ServerResponse) => void, isLate = () => false, path = '/v1/') {
  const server = createServer(({ url }, response) =>
    url === '/v1/chat/completions' ? answer(response) : response.writeHead(404).end(),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const provider = openAiProvider({
    name: 'p',
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
  });
  onTestFinished(() => provider.close().then(() => void server.close()));
  return provider.chat('m', { messages: [], tools: [] }, { signal: new AbortController().signal, isLate });
}

test('a stream is put together across any split, with calls that share an index kept apart', async () => {
  const piece = (part: object) => event({ tool_calls: [{ index: 0, function: part }] });
  const stream = Buffer.from(
    event({ reasoning: 'Hm' }) +
      event({ content: 'né 日本' }) +
      piece({ name: 'read', arguments: '{"path"' }) +
      piece({ arguments: ':"a"}' }) +
      piece({ name: 'read', arguments: { path: 'b' } }) +
      event({}, 'tool_calls') +
      'data: {"usage":{"prompt_tokens":9,"completion_tokens":4,"prompt_tokens_details":{"cached_tokens":5}}}\n\n',
  );
  const reply = await ask((response) => {
    for (const byte of stream) response.write(Buffer.of(byte));
    response.end();
  });
  expect(reply).toMatchObject({
    content: 'né 日本',
    reasoning: 'Hm',
    calls: ['a', 'b'].map((path) => ({ id: '', name: 'read', args: `{"path":"${path}"}` })),
    cutOff: false,
    usage: { input: 9, output: 4, cached: 5 },
  });
});

test.each([
  ['ignores `stream`', '\n {"choices":[{"message":{"content":"Hi"}}]}'],
  ['ends its stream with no blank line', `${event({ content: 'Hi' })}data: [DONE]`],
])('a server that states no content type and %s is understood', async (_, body) => {
  expect(await ask((response) => response.end(body))).toMatchObject({ content: 'Hi', usage: null });
});

test('the calls of a whole reply stay apart, even under one id', async () => {
  const tool_calls = ['a', 'b'].map((path) => ({
    id: 'call',
    function: { name: 'read', arguments: { path } },
  }));
  const { calls } = await ask((response) =>
    response.end(JSON.stringify({ choices: [{ message: { tool_calls } }] })),
  );
  expect(calls.map(({ args }) => args)).toEqual(['{"path":"a"}', '{"path":"b"}']);
});

test('the url may be the whole address of the call', async () => {
  const reply = await ask(
    (response) => response.end(event({ content: 'Hi' }, 'stop')),
    undefined,
    '/v1/chat/completions',
  );
  expect(reply.content).toBe('Hi');
});

test('pings from a stalled server do not run an agent out of time', async () => {
  const stall = (response: ServerResponse) =>
    void response.write(': ping\n\n', () => setTimeout(() => response.end(), 50));
  await expect(ask(stall, () => true)).rejects.toBeInstanceOf(OutageError);
});

test('a reply that is still being written at the deadline is cut off', async () => {
  const reply = await ask(
    (response) => void response.write(event({ content: 'and on' })),
    () => true,
  );
  expect(reply).toMatchObject({ content: 'and on', cutOff: true });
});

test.each([
  [200, event({ content: 'half a' }), OutageError],
  [200, 'data: {rubbish\n\n', OutageError],
  [200, 'data: {"error":{"message":"out of memory"}}\n\n', OutageError],
  [200, 'data: [DONE]\n\n', OutageError],
  [200, '', OutageError],
  [200, '{"choices":[]}', OutageError],
  [200, `${event({ content: 'half a' }, 'error')}data: [DONE]\n\n`, OutageError],
  [200, event({ content: 'half a' }, 'abort'), OutageError],
  [200, event({ content: 'half a' }, 'content_filter'), RefusedError],
  [400, '{"error":{"code":"content_filter"}}', RefusedError],
  [500, 'CUDA out of memory; try a smaller context size', OutageError],
  [503, 'no slot with this context size is free', OutageError],
  [429, 'slow down', OutageError],
  [502, '<html>', OutageError],
  [400, 'maximum context length is 4096', RefusedError],
  [404, 'no such model', InputError],
])('%i with %j is no reply', async (status, body, kind) => {
  await expect(ask((response) => response.writeHead(status).end(body))).rejects.toBeInstanceOf(kind);
});
