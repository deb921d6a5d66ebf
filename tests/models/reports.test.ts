// What users of other tools have reported of Gemma and local servers, each on a server that behaves so.
import { createRequire } from 'node:module';
import { request } from 'undici';
import { describe, expect, test } from 'vitest';
import { progressOf } from '../../src/engine/study/progress.ts';
import { findStudy } from '../../src/engine/study/studies.ts';
import { ollamaProvider } from '../../src/engine/models/ollama.ts';
import { readRequest } from '../../src/engine/models/recording.ts';
import { bash, ranStudy, write } from '../support/study.ts';
import { compatibleServer, httpServer, type Json, ranOn, ranOnOllama, tagged } from './servers.ts';

const ANSWER = { path: 'output/answer.txt', content: 'right' };
const STATED = { context: 32_000, tools: 'native' };
const wireCall = (name: string, args: object) => ({
  index: 0,
  function: { name, arguments: JSON.stringify(args) },
});

describe('1. old messages, and then the task, vanish silently', () => {
  const chatty = (_: Json, turn: number) =>
    turn < 8
      ? bash(`seq 1 200 | sed 's,.*,line & of output ${turn},'`)
      : [write(ANSWER.path, 'right')][turn - 8];

  test('the context is set and read back, and old output is trimmed in sight', async () => {
    const { ollama, profile, rollout, steps, calls, store } = await ranOnOllama({
      trained: 6000,
      play: chatty,
    });
    expect(profile).toMatchObject({ context: 6000, server: 'Ollama 0.24.0', digest: 'a1b2c3' });
    expect(rollout.status).toBe('delivered');
    expect(ollama.state).toMatchObject({ dropped: 0, refused: 0 });
    for (const body of ollama.chats) {
      expect(body).toMatchObject({ truncate: false, shift: false, options: { num_ctx: 6000 } });
      expect(body.messages[1].content).toBe('Do d/t1.');
    }

    const sent = ollama.chats.at(-1).messages.map(({ content }: Json) => content);
    expect(sent[3]).toMatch(/characters trimmed to fit the context/);
    expect(calls[0].output).toContain('line 100 of output 0');
    expect(steps.some(({ kind, text }) => kind === 'notice' && /^Trimmed \d/.test(text!))).toBe(true);
    expect(readRequest(store, steps.at(-1)!.modelCall!).messages.map(({ content }) => content)).toEqual(sent);
  });

  test('a server that counts more tokens than expected is sent less', async () => {
    const { ollama, rollout } = await ranOnOllama({ trained: 8000, charactersPerToken: 1, play: chatty });
    expect(ollama.state.refused).toBeGreaterThan(0);
    expect(rollout).toMatchObject({ status: 'delivered', ending: 'finished' });
  });

  test('a task that cannot fit fails before the study, with the numbers', async () => {
    const files = { 'tasks/d/long/task.md': 'word '.repeat(8000) };
    await expect(ranOnOllama({ trained: 4096 }, { files })).rejects.toThrow(
      /needs about 10\d{3} tokens.*holds 4096.*10000 for the task d\/long/,
    );
  });
});

test('2. calls arrive as raw tokens or as JSON text', async () => {
  const texts = [
    '<|channel>thought\nLook first.<channel|><|tool_call>call:bash{command:<|"|>echo "a, b}"<|"|>}<tool_call|>',
    '{"tool_calls": [{"function": "bash", "args": {"command": "echo two"}}]}<channel|>',
    `Now the answer.\n\`\`\`json\n${JSON.stringify({ name: 'write', arguments: ANSWER })}\n\`\`\``,
    `Done. For example, I called:\n${tagged('bash', { command: 'rm -r output' })}`,
  ];
  const { view, store, id, model } = await ranStudy({
    plays: { solver: texts.map((text) => ({ text })) },
    spec: { arms: ['base'] },
  });
  expect(model.requests.slice(1).map(({ last }) => last)).toEqual([
    'a, b}',
    'two',
    'Wrote output/answer.txt.',
  ]);
  expect(view().tasks[0].rollouts[0]).toMatchObject({ status: 'delivered', ending: 'finished' });
  expect(progressOf(store, findStudy(store, id)).models.recovered).toBe(3);
});

describe('3. a parser fails, the model loops, and the answer is a blank 200', () => {
  test('is a named failure after a bounded number of capped tries', async () => {
    const { ollama, rollout } = await ranOnOllama({
      play: () => ({ reasoning: 'thought '.repeat(4000), finish: 'length' }),
    });
    expect(rollout).toMatchObject({
      status: 'empty',
      ending: 'stuck',
      error: expect.stringMatching(/empty, cut off/),
    });
    expect(ollama.chats.map(({ options }) => options.num_predict)).toEqual([8192, 8192, 8192]);
    expect(JSON.stringify(ollama.chats[2]).length).toBeLessThan(10_000);
  });

  test('an unreadable call is not run, is not the end, and is no outage', async () => {
    const { calls, rollout, notices } = await ranOnOllama({
      play: (_, turn) =>
        [
          { text: '<|tool_call>call:bash{command:<|"|>rm -rf /workspace/out' },
          { status: 500, error: 'error parsing tool call: invalid character' },
          write(ANSWER.path, 'right'),
        ][turn],
    });
    expect(calls.map(({ tool }) => tool)).toEqual(['write']);
    expect(rollout.status).toBe('delivered');
    expect(notices.join()).not.toContain('Trying again');
  });
});

test('4. Gemma 3 has no tool template', async () => {
  const { ollama, profile, rollout, store, id } = await ranOnOllama({
    model: 'gemma3:4b',
    capabilities: ['completion'],
    play: (_, turn) => [{ text: tagged('write', ANSWER) }][turn],
  });
  expect(profile).toMatchObject({ tools: 'prompted', exchange: 'passed', stages: 'one-shot' });
  expect(rollout.status).toBe('delivered');
  expect(ollama.chats[0].messages[0].content).toMatch(/<tool_call>[^]*- bash: [^]*Do d\/t1/);
  expect(progressOf(store, findStudy(store, id)).models.recovered).toBe(0);
});

test('5. roles must alternate, and system text is refused', async () => {
  const server = await compatibleServer(({ messages }, turn) => {
    if (messages.some(({ role }: Json, i: number) => role !== (i % 2 ? 'assistant' : 'user'))) {
      return { status: 400, error: 'Conversation roles must alternate user/assistant/user/assistant/...' };
    }
    return [[{ content: `${tagged('bash', { command: 'echo one' })}\n${tagged('write', ANSWER)}` }], []][
      turn
    ];
  });
  const { profile, rollout } = await ranOn({ url: `${server.url}/v1` }, 'renamed');
  expect(profile).toMatchObject({ roles: 'folded', tools: 'prompted' });
  expect(rollout).toMatchObject({ status: 'delivered', ending: 'finished' });
  const [opening, , results] = server.chats.at(-1).messages;
  expect(opening.content).toMatch(/# Environment[^]*Do d\/t1/);
  expect(results.content).toMatch(/one[^]*Wrote output/);
});

describe('6. only the reasoning is filled, and it must be sent back', () => {
  test.each(['reasoning', 'reasoning_content'])('as %s', async (field) => {
    const server = await compatibleServer(
      (_, turn) =>
        [[{ [field]: 'First.' }], [{ [field]: 'Second.' }, { tool_calls: [wireCall('write', ANSWER)] }]][
          turn
        ],
    );
    const { steps, rollout } = await ranOn({ url: `${server.url}/v1`, ...STATED }, 'm');
    expect(rollout.status).toBe('delivered');
    expect(steps.flatMap(({ reasoning }) => reasoning || [])).toEqual(['First.', 'Second.']);
    const replies = server.chats.at(-1).messages.filter(({ role }: Json) => role === 'assistant');
    expect(replies.map((reply: Json) => reply[field])).toEqual(['First.', 'Second.']);
    expect(Object.keys(replies[0])).toEqual(['role', 'content', field]);
  });

  test("as Ollama's thinking, with room for it", async () => {
    const { ollama } = await ranOnOllama({
      capabilities: ['completion', 'tools', 'thinking'],
      play: (_, turn) => [{ ...write(ANSWER.path, 'right'), reasoning: 'Hm.' }][turn],
    });
    expect(ollama.chats[1].messages[2].thinking).toBe('Hm.');
    expect(ollama.chats[1].options.num_predict).toBe(16_384);
  });
});

test('7. calls have no ids, and every index is 0', async () => {
  const echoes = ['a', 'b'].map((word) => ({ command: `echo ${word}` }));
  const server = await compatibleServer(
    (_, turn) => [echoes.map((args) => ({ tool_calls: [wireCall('bash', args)] }))][turn],
  );
  await ranOn({ url: `${server.url}/v1`, ...STATED }, 'm');
  const { ollama } = await ranOnOllama({
    play: (_, turn) => [{ calls: echoes.map((args) => ({ name: 'bash', args })) }][turn],
  });

  for (const { messages } of [server.chats[1], ollama.chats[1]]) {
    const [first, second] = messages[2].tool_calls.map(({ id }: Json) => id);
    expect(first).not.toBe(second);
    expect(messages.slice(3)).toMatchObject([
      { tool_call_id: first, content: 'a' },
      { tool_call_id: second, content: 'b' },
    ]);
  }
});

test('8. a number among the arguments breaks the template on the next turn', async () => {
  const instance = { id: 'google/gemma-4-12b', config: { context_length: 16_384 } };
  const server = await compatibleServer(
    ({ messages }, turn) => {
      const sent = messages.flatMap(({ tool_calls = [] }: Json) => tool_calls);
      if (sent.some((call: Json) => /:\s*\d/.test(call.function.arguments))) {
        return {
          status: 400,
          error: 'Error rendering prompt with jinja template: "Unknown test: sequence".',
        };
      }
      return [
        [{ content: tagged('write', ANSWER) }],
        [{ content: tagged('read', { path: ANSWER.path, line: 1 }) }],
      ][turn];
    },
    {
      '/api/v1/models': {
        models: [{ key: instance.id, params_string: '12B', loaded_instances: [instance] }],
      },
    },
  );
  const { profile, rollout, calls } = await ranOn({ type: 'lmstudio', url: server.url }, instance.id);
  expect(profile).toMatchObject({
    tools: 'prompted',
    context: 16_384,
    server: 'LM Studio',
    parameters: 12e9,
  });
  expect(profile.warnings.join()).toContain('Unknown test: sequence');
  expect(calls[1].output).toBe('right');
  expect(rollout.ending).toBe('finished');
});

describe('9. requests die at five minutes', () => {
  test('a silent prefill outlasts the limit that kills a plain request', async () => {
    const waiting: (() => void)[] = [];
    const server = await httpServer(async () => {
      await new Promise<void>((resume) => waiting.push(resume));
      return { message: { content: 'At last.' }, done: true };
    });
    const provider = ollamaProvider({ name: 'p', url: server.url });
    const options = { signal: new AbortController().signal };
    const patient = provider.chat('m', { messages: [], tools: [] }, options);
    const plain = request(server.url).catch((error: unknown) => error);
    await expect.poll(() => waiting.length, { timeout: 60_000 }).toBe(2);

    // undici keeps a clock of its own, and lets tests move it.
    const clock = createRequire(import.meta.url)('undici/lib/util/timers.js');
    clock.tick(1000);
    clock.tick(20 * 60_000);
    expect(await plain).toMatchObject({ code: 'UND_ERR_HEADERS_TIMEOUT' });
    for (const resume of waiting) resume();
    expect(await patient).toMatchObject({ content: 'At last.' });
    await provider.close();
  });
});
