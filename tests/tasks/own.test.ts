import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../src/engine/errors.ts';
import { readSuite } from '../../src/engine/tasks/suite.ts';
import { tempDir } from '../support/temp.ts';
import { textsOf } from './support.ts';

async function contents(dir: string) {
  const suite = await readSuite(dir);
  return Promise.all(
    suite.tasks.map(async ({ inputs, ...task }) => {
      const key = await suite.answerKey(task.id);
      return { ...task, inputs: textsOf(await inputs()), key: key && { [key.kind]: textsOf(key.files) } };
    }),
  );
}

test('reads tasks in order, with their answer keys apart', async () => {
  const dir = tempDir({
    'README.md': '',
    'tax/b/task.md': 'B',
    'tax/b/grading/rubric.yaml': 'criteria: [Clear.]',
    'tax/a/task.md': 'A',
    'tax/a/inputs/deep/x.csv': 'x',
    'tax/a/grading/check.py': 'check',
    'tax/_draft/notes.md': '',
    'law/c/task.md': 'C',
  });
  expect(await contents(dir)).toEqual([
    { id: 'law/c', domain: 'law', prompt: 'C', inputs: {}, key: null },
    {
      id: 'tax/a',
      domain: 'tax',
      prompt: 'A',
      inputs: { 'deep/x.csv': 'x' },
      key: { check: { 'check.py': 'check' } },
    },
    {
      id: 'tax/b',
      domain: 'tax',
      prompt: 'B',
      inputs: {},
      key: { rubric: { 'rubric.yaml': 'criteria: [Clear.]' } },
    },
  ]);
});

test('a task as Windows or macOS saves it reads like a clean one', async () => {
  const clean = tempDir({ 'é/a/task.md': 'One\nTwo', 'é/a/inputs/x': 'x', 'é/a/grading/check.py': 'c' });
  const saved = tempDir({
    '.DS_Store': '',
    'e\u0301/a/Task.MD': '\uFEFF\r\nOne\r\nTwo\r\n\r\n',
    'e\u0301/a/Inputs/x': 'x',
    'e\u0301/a/Inputs/desktop.ini': '',
    'e\u0301/a/Grading/Check.py': 'c',
  });
  expect(await contents(saved)).toEqual(await contents(clean));
});

test.each([
  [{}, 'holds no tasks'],
  [{ 'task.md': 'A' }, 'is a single task'],
  [{ 'a/task.md': 'A', 'b/task.md': 'B' }, 'holds tasks but no domains'],
  [{ 'a/task.md': 'A', 'd/b/task.md': 'B' }, 'outside any domain'],
  [{ 'd/a/task.md.txt': 'A' }, 'has no task.md'],
  [{ 'd/a/task.md': ' \r\n' }, 'is empty'],
  [{ 'd/a/task.md': Buffer.from('\uFEFFA', 'utf16le') }, 'Save it as UTF-8'],
  [{ 'd/a/task.md': 'a'.repeat(2 ** 20 + 1) }, 'over 1 MiB'],
  [
    { 'd/a/task.md': 'A', 'd/a/grading/rubric.yaml': 'criteria:\n- Fine\n- Names invoice #42' },
    ':3: YAML drops',
  ],
  [{ 'd/a/task.md': 'A', 'd/a/grading/rubric.yaml': 'criteria:\n- Cites ticket # 42' }, ':2: YAML drops'],
  [{ 'd/a/task.md': 'A', 'd/a/grading/expected.json': '' }, 'has no check.py or rubric.yaml'],
  [{ 'd/a/task.md': 'A', 'd/a/grading/check.py': '', 'd/a/grading/rubric.yml': '' }, 'Keep one'],
  [{ 'd/a/task.md': 'A', 'd/a/input/x': '' }, 'Move it to inputs/'],
  [{ 'd/a/task.md': 'A', 'd/a/check.py': '' }, 'Move it to grading/check.py'],
  [{ 'd/a/task.md': 'A', 'd/a/inputs': '' }, 'is not a folder'],
])('a mistake in the layout is named (%#)', async (files, message) => {
  const reading = readSuite(tempDir(files));
  await expect(reading).rejects.toThrow(InputError);
  await expect(reading).rejects.toThrow(message);
});

test.each([
  ['task.md', 'grading/check.py', {}],
  ['inputs', 'grading', { 'd/a/task.md': 'A' }],
  ['inputs/key', '../grading/check.py', { 'd/a/task.md': 'A', 'd/a/inputs/x': '' }],
  ['inputs/up', '..', { 'd/a/task.md': 'A', 'd/a/inputs/x': '' }],
])('a link at %s cannot make the answer key public', async (link, target, files) => {
  const dir = tempDir({ 'd/a/grading/check.py': 'secret', ...files });
  symlinkSync(target, join(dir, 'd/a', link));
  await expect(contents(dir)).rejects.toThrow(`${join(dir, 'd/a', link)} is a symbolic link`);
});

test('a whole task may be a link', async () => {
  const dir = tempDir({ 'd/a/task.md': 'A' });
  symlinkSync(tempDir({ 'task.md': 'B' }), join(dir, 'd/b'));
  expect((await contents(dir)).map(({ prompt }) => prompt)).toEqual(['A', 'B']);
});
