import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Message } from '../../src/engine/models/chat.ts';
import { inDialect } from '../../src/engine/models/dialect/request.ts';
import { findWrittenCalls } from '../../src/engine/models/dialect/written-calls.ts';

const find = (text: string) => findWrittenCalls(text, new Set(['bash', 'read']));
const LS = '{"name": "bash", "arguments": {"command": "ls"}}';
const fenced = (text: string, language = 'json') => `\`\`\`${language}\n${text}\n\`\`\``;

test.each([
  '<|tool_call>call:bash{command:<|"|>ls<|"|>}<tool_call|><|tool_response>',
  'Let me look.<|tool_call>call:bash{command:<|"|>ls<|"|>}<tool_call|><eos>',
  'call:bash{command:"ls"}',
  '<start_function_call>call:bash{command:<escape>ls<escape>}<end_function_call>',
  `<tool_call>${LS}</tool_call>`,
  `I will look.\r\n<tool_call>\r\n${LS}\r\n</tool_call>\r\nThen I will know.`,
  `<tool_call>\n${LS}`,
  `<tool_call>${LS}</tool_call>\n<tool_response>a.txt</tool_response>\n<tool_call>${LS}</tool_call>`,
  `[TOOL_REQUEST]${LS}[END_TOOL_REQUEST]`,
  LS,
  `[${LS}]`,
  `That was wrong. I'll list the files:\n\n${fenced(LS)}`,
  fenced(`<tool_call>${LS}</tool_call>`, 'xml'),
  fenced('print(bash(command="ls"))', 'tool_code'),
  fenced('{"tool": "bash", "parameters": {"command": "ls",}}', ''),
  '{"type": "function", "function": {"name": "bash", "arguments": "{\\"command\\": \\"ls\\"}"}}',
])('a call is read from %j', (text) => {
  expect(find(text).calls).toEqual([{ name: 'bash', args: { command: 'ls' } }]);
});

test("Gemma's calls keep their numbers, their nesting and their order", () => {
  const call = (body: string) => `<|tool_call>call:${body}<tool_call|>`;
  expect(
    find(call('read{line:12,path:<|"|>a\\n<|"|>}') + call('bash{env:{on:true,list:[1.5,null]}}')).calls,
  ).toEqual([
    { name: 'read', args: { line: 12, path: 'a\\n' } },
    { name: 'bash', args: { env: { on: true, list: [1.5, null] } } },
  ]);
});

test.each([
  `At step 3 the agent emitted <tool_call>${LS}</tool_call> and stopped.`,
  `The form is \`<tool_call>${LS}</tool_call>\``,
  `> <tool_call>${LS}</tool_call>`,
  `Here is an example.\n\n${fenced(LS)}`,
  `All done. To check it, you can run:\n${fenced(LS)}`,
  `Notes.\n${fenced(LS)}\nThat call failed, so I added a skill.`,
  fenced(`text = """\n<tool_call>${LS}</tool_call>\n"""`, 'python'),
  fenced('{"name": "Ada", "arguments": {"count": 2}}'),
  '{"name": "bash", "description": "Runs a command", "parameters": {"type": "object"}}',
  `{"steps": [\n${LS}\n]}`,
  'Never write <tool_call> tags in a skill.',
])('nothing is read from %j', (text) => {
  expect(find(text)).toEqual({ content: text, calls: [], garbled: false });
});

test.each([
  '<tool_call>{"name": "bash", "arguments": {"command": "rm -rf /wo',
  '{"name": "bash", "arguments": {"command": "rm -rf /wo',
  'call:bash{command:echo a,b:c}',
  '<|tool_call>call:bash:\nBEGIN_ARG:\nls\nEND_ARG',
  `<tool_call>${LS.replace('bash', 'teleport')}</tool_call>`,
])('%j is garbled', (text) => {
  expect(find(text)).toMatchObject({ calls: [], garbled: true });
});

const awkward = fc.string({
  unit: fc.constantFrom('a', ' ', '\n', '"', '\\', '}', '{', '```', '</tool_call>', '<tool_call>', LS, 'é'),
});

test('a call as the model is shown it is read back exactly, and no part of it is read as another', () => {
  fc.assert(
    fc.property(awkward, fc.nat(), (command, cut) => {
      const calls = [{ id: '1', name: 'bash', args: JSON.stringify({ command }) }];
      const messages: Message[] = [{ role: 'assistant', content: '', reasoning: '', calls }];
      const shown = inDialect(
        { messages, tools: [] },
        { tools: 'prompted', roles: 'native', schemas: false },
      );
      const gemma = `<|tool_call>call:bash{command:<|"|>${command}<|"|>}<tool_call|>`;
      for (const text of [shown.messages[0].content, gemma]) {
        const whole = [{ name: 'bash', args: { command } }];
        expect(find(text).calls).toEqual(whole);
        expect([[], whole]).toContainEqual(find(text.slice(0, cut % text.length)).calls);
      }
    }),
  );
});

test('a degenerate reply of megabytes holds no call', () => {
  for (const unit of ['[', '{\n', '```\n', '<tool_call> a ', '{"a":\n', ' ', '\n']) {
    expect(find(unit.repeat(500_000)).calls).toEqual([]);
  }
});
