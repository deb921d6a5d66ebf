import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codeBlocksIn } from '../../src/engine/executors/builtin/constrained/blocks.ts';
import { readTextTree } from '../../src/engine/store/trees.ts';
import { fenced } from '../../src/engine/text.pure.ts';
import type { StudyOptions } from '../support/study.ts';
import { type Json, ranOnOllama } from './servers.ts';

const block = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;
const ANSWER = 'Work it out, and write output/answer.json.';

/** A scripted small model that gives `replies` in turn, and `choices` when it is held to a schema. */
async function solved(task: string, replies: string[], choices: object[] = [], options: StudyOptions = {}) {
  const play = ({ format }: Json, turn: number) => ({
    text: format ? JSON.stringify(choices.shift() ?? { action: 'finish' }) : (replies[turn] ?? 'Done.'),
  });
  const files = { 'tasks/d/t/task.md': task, ...options.files };
  const ran = await ranOnOllama({ parameters: '3.1B', play }, { ...options, files });
  const { output } = ran.store.one<{ output: string }>('SELECT output FROM jobs');
  return { ...ran, chats: ran.ollama.chats, delivered: Object.fromEntries(readTextTree(ran.store, output)) };
}

test('short inputs are shown, a long one is begun, and the last block of the right language is the file', async () => {
  const files = {
    'tasks/d/t/inputs/a.txt': 'Two hens.',
    'tasks/d/t/inputs/b.csv': 'n\n' + '17\n'.repeat(2000),
  };
  const reply = `${block('json', '{"answer": 1}')}\nNo:\n${block('json', '{"answer": 2}')}\nSince:\n${block('', 'Two hens.')}`;
  const { chats, delivered, rollout, steps, store } = await solved(ANSWER, [reply], [], { files });

  const opening = chats[0].messages[1].content;
  expect(opening).toContain('inputs/a.txt:\n```\nTwo hens.\n```');
  expect(opening).toMatch(/inputs\/b\.csv has 2,001 lines[^]*a Python program that reads the inputs/);
  expect(opening.length).toBeLessThan(1200);
  expect(chats.map(({ format, tools }) => [!!format, !!tools])).toEqual([
    [false, false],
    [true, false],
  ]);
  expect([delivered, rollout.ending]).toEqual([{ 'answer.json': '{"answer": 2}\n' }, 'finished']);
  const calls = store.one<{ output: number }>('SELECT sum(output_tokens) AS output FROM calls');
  expect(steps.reduce((sum, { usage }) => sum + (usage?.output ?? 0), 0)).toBe(calls.output);
});

test('a program is run and never saved as the data that it writes, and what follows its output is not believed', async () => {
  const { delivered, chats } = await solved(ANSWER, [
    `${block('python', 'print(6 * 7)')}\nIt prints:\n${block('json', '{"answer": 41}')}`,
    block('python', 'open("output/answer.json", "w").write(str({"answer": 42}))'),
    block('json', '{"answer": 42}'),
  ]);
  expect(chats[1].messages.at(-1).content).toMatch(
    /printed:\n```\n42\n```[^]*still needs output\/answer\.json/,
  );
  expect(chats[2].messages.at(-1).content).toContain("not valid JSON. It holds: {'answer': 42}");
  expect(delivered).toEqual({ 'answer.json': '{"answer": 42}\n' });
});

test('code that could be the file is asked about, aside; the example after it is run', async () => {
  const { delivered, chats, calls } = await solved(
    'Write output/f.py.',
    [
      `${block('python', 'def f(): return 1')}\n${block('python', 'print("tried")')}`,
      block('sh', 'echo more'),
    ],
    [{ action: 'save', path: 'output/f.py' }, { action: 'continue' }],
  );
  expect(chats[1].format.oneOf[0].properties.path.enum).toEqual(['output/f.py']);
  expect(calls.map(({ output }) => output)).toEqual(['Wrote output/f.py.', 'tried', 'more']);
  expect(delivered).toEqual({ 'f.py': 'def f(): return 1\n' });
  expect(JSON.stringify(chats[3].messages)).not.toContain('action');
});

test('a model that only says that it has written the file is asked for it, and at last stopped', async () => {
  const { rollout, chats } = await solved(ANSWER, Array(5).fill('I have written output/answer.json.'));
  expect([rollout.ending, rollout.status, chats.length]).toEqual(['stuck', 'empty', 3]);
});

test("a skill's text comes with the task, in place of the line that says to load it", async () => {
  const files = {
    'h/systemprompt.md': 'Be exact.\n- Before a sum: load the `adding` skill first.\n',
    'h/guardrails.md': '',
    'h/LongTermMEMORY.md': '',
    'h/tool_descriptions/tool_guidance.md': '',
    'h/skills/adding/SKILL.md': '---\nname: adding\ndescription: Before a sum\n---\n1. Carry the ones.\n',
  };
  const { chats, steps } = await solved(ANSWER, [block('json', '{}')], [], {
    files,
    spec: { harness: './h' },
  });
  const [system, opening] = chats[0].messages.map(({ content }: Json) => content);
  expect(system).toMatch(/^Be exact\.\n\n(?![^]*skill)/);
  expect(opening).toMatch(/Before a sum\):\n1\. Carry the ones\.$/);
  expect(steps[1].marks).toEqual([{ kind: 'skill', path: 'skills/adding/SKILL.md' }]);
});

test('any text comes out of a fence as it went in, also from within a list', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '`', '```', '\n```\n', '\t', 'é') });
  fc.assert(
    fc.property(text, fc.constantFrom('', '   '), (middle, indent) => {
      const code = `x${middle}y`;
      const markdown = `Here:\n${fenced(code).replace(/^/gm, indent)}\nThat is all.`;
      expect(codeBlocksIn(markdown)).toEqual([{ language: '', code: `${code}\n` }]);
    }),
  );
});
