import { expect, onTestFinished, test } from 'vitest';
import { type Script, type ScriptedRequest, serveScript } from '../../src/engine/models/scripted/server.ts';

async function serve(script: Script) {
  const server = await serveScript(script);
  onTestFinished(() => server.close());
  const post = (body: object) =>
    fetch(`${server.url}/chat/completions`, {
      method: 'POST',
      headers: { authorization: 'Bearer key' },
      body: JSON.stringify({ model: 'scripted', messages: [{ role: 'user', content: 'Hi' }], ...body }),
    });
  return { ...server, post };
}

test('lists one model', async () => {
  const { url } = await serve(() => ({}));
  expect(await (await fetch(`${url}/models`)).json()).toMatchObject({ data: [{ id: 'scripted' }] });
});

test('hands the script plain messages, tool names, headers and the body', async () => {
  const seen: ScriptedRequest[] = [];
  const { post } = await serve((request) => (seen.push(request), { text: 'Done, thanks' }));
  const response = await post({
    tools: [{ type: 'function', function: { name: 'bash' } }],
    messages: [
      { role: 'developer', content: [{ type: 'text', text: 'Größe' }] },
      {
        role: 'assistant',
        content: null,
        tool_calls: [{ id: 'a', function: { name: 'bash', arguments: '{}' } }],
      },
    ],
  });
  expect(seen).toMatchObject([
    {
      tools: ['bash'],
      headers: { authorization: 'Bearer key' },
      messages: [
        { role: 'system', content: 'Größe', calls: [] },
        { role: 'assistant', content: '', calls: [{ id: 'a', name: 'bash', args: '{}' }] },
      ],
    },
  ]);
  expect(await response.json()).toMatchObject({
    choices: [{ message: { content: 'Done, thanks' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: Math.ceil(seen[0]!.body.length / 4), completion_tokens: 3 },
  });
});

test('streams reasoning, calls, the finish and usage', async () => {
  const calls = [
    { name: 'read', args: { path: 'a' } },
    { name: 'bash', args: '{"comm' },
  ];
  const { post } = await serve(() => ({ reasoning: 'Hm', calls, finish: 'length' }));
  const events = (await (await post({ stream: true })).text()).match(/(?<=^data: ).*/gm)!;
  expect(events.pop()).toBe('[DONE]');
  const tool_calls = [
    { index: 0, function: { name: 'read', arguments: '{"path":"a"}' } },
    { index: 1, function: { name: 'bash', arguments: '{"comm' } },
  ];
  expect(events.map((event) => JSON.parse(event))).toMatchObject([
    { choices: [{ delta: { reasoning_content: 'Hm', tool_calls } }] },
    { choices: [{ finish_reason: 'length' }] },
    { usage: { completion_tokens: 7 } },
  ]);
});

test('fails as scripted, with 400 for a bad request and 500 if the script throws', async () => {
  const { post } = await serve(({ model }) => {
    if (model === 'broken') throw new Error('oops');
    return { status: 429, error: 'Slow down', headers: { 'retry-after': '3' } };
  });
  const limited = await post({});
  expect([limited.status, limited.headers.get('retry-after')]).toEqual([429, '3']);
  expect(await limited.json()).toEqual({ error: { message: 'Slow down' } });
  expect((await post({ messages: 1 })).status).toBe(400);
  expect((await post({ model: 'broken' })).status).toBe(500);
});

test('closing drops a request that still waits for its script', async () => {
  const server = await serve(() => new Promise(() => void server.close()));
  await expect(server.post({})).rejects.toThrow();
});
