import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Message } from '../../src/engine/models/chat.ts';
import { runtimeEntry } from '../../src/engine/models/embedded/runtime.ts';
import { chatTemplate } from '../../src/engine/models/embedded/template.ts';
import { describeUnless, programMissing, runtimeMissing } from '../support/needs.ts';
import { tempDir } from '../support/temp.ts';
import { compatibleServer, type Json, ranOn, ranOnOllama } from './servers.ts';

/** The makers' own templates, from the copy of llama.cpp's source that comes with the runtime. */
function realTemplate(name: string) {
  const repository = tempDir();
  execFileSync('git', [
    'clone',
    '-q',
    '--bare',
    join(runtimeEntry(), '../../llama/gitRelease.bundle'),
    repository,
  ]);
  const render = chatTemplate(
    String(execFileSync('git', ['-C', repository, 'show', `HEAD:models/templates/${name}.jinja`])),
  );
  /** Takes a request as it went over the wire. */
  return ({ messages, tools = [] }: Json) =>
    render(
      { messages: messages.map(fromWire), tools: tools.map((tool: Json) => tool.function) },
      { bos_token: '', eos_token: '', enable_thinking: false },
    );
}

const fromWire = ({
  role,
  content,
  tool_calls = [],
  tool_call_id,
  thinking,
  reasoning_content,
}: Json): Message => ({
  role,
  content,
  callId: tool_call_id,
  name: '',
  reasoning: thinking ?? reasoning_content ?? '',
  calls: tool_calls.map(({ id, function: { name, arguments: args } }: Json) => ({
    id,
    name,
    args: typeof args === 'string' ? args : JSON.stringify(args),
  })),
});

const SAID = 'I will look first.';
const ARGS = { command: 'echo hay' };

describeUnless(runtimeMissing ?? programMissing('git'), "requests, in the model's own template", () => {
  test("Gemma 4's turn stays open after a call that came with text, on Ollama and on llama.cpp", async () => {
    const { ollama } = await ranOnOllama({
      play: (_, turn) => (turn ? undefined : { text: SAID, calls: [{ name: 'bash', args: ARGS }] }),
    });
    const call = { function: { name: 'bash', arguments: JSON.stringify(ARGS) } };
    const llama = await compatibleServer(
      (_, turn) => (turn ? undefined : [{ content: SAID, tool_calls: [call] }]),
      {
        '/props': {
          default_generation_settings: { n_ctx: 32_768 },
          model_path: '/m/gemma-4-31B-it-Q4_K_M.gguf',
        },
      },
    );
    await ranOn({ type: 'llamacpp', url: llama.url }, 'default');

    const render = realTemplate('google-gemma-4-31B-it');
    for (const { chats } of [ollama, llama]) {
      expect(render(chats[1])).toMatch(
        /<\|turn>model\n<\|channel>thought\nI will look first\.\n<channel\|><\|tool_call>call:bash.*hay.*<tool_response\|>$/,
      );
    }
  });

  test.each([
    ['google-gemma-4-31B-it', 'gemma4:e2b', '5.1B', /<\|turn>model\n<\|channel>thought\n<channel\|>$/],
    ['google-gemma-2-2b-it', 'gemma2:2b', '2.6B', /<start_of_turn>model\n$/],
    ['HuggingFaceTB-SmolLM3-3B', 'smollm3', '3.1B', /<\|im_start\|>assistant\n<think>\s*<\/think>\n$/],
  ])(
    '%s, as a small model, sees what it wrote and is given a turn',
    async (name, model, parameters, opening) => {
      const play = (_: Json, turn: number) => ({ text: turn ? 'Done.' : '```sh\necho hay; false\n```' });
      const { ollama, profile } = await ranOnOllama({ model, parameters, play });
      expect(profile.tools).toBe('constrained');

      const text = realTemplate(name)(ollama.chats[1]);
      expect(text).toMatch(/echo hay; false[^]*printed:\n```\nhay/);
      expect(text).toMatch(opening);
    },
  );
});
