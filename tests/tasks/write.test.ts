import fc from 'fast-check';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../src/engine/errors.ts';
import { textOf } from '../../src/engine/files.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { addSuite, forgetSuite, listSuites, openSuite } from '../../src/engine/tasks/registry.ts';
import { readSuite } from '../../src/engine/tasks/suite.ts';
import { type NewTask, writeTask } from '../../src/engine/tasks/write.ts';
import { GRADERS } from '../../src/renderer/tasks/graders.ts';
import { tempDir } from '../support/temp.ts';

const input = (name: string): NewTask['inputs'][number] => [name, { bytes: Buffer.from('data') }];
const TASK: NewTask = {
  domain: 'sales',
  name: 'new',
  prompt: 'Do it.',
  inputs: [input('a.csv')],
  grading: { file: 'check.py', text: 'pass' },
};

const everything = (dir: string) => readdirSync(dir, { recursive: true }).sort();

test('a written task reads back, in a domain that exists under another letter case', async () => {
  const suite = tempDir({ 'Sales/old/task.md': 'Old.' });
  expect(await writeTask(suite, TASK)).toBe('Sales/new');
  const read = await readSuite(suite);
  expect(read.tasks[0]).toMatchObject({ id: 'Sales/new', prompt: 'Do it.' });
  expect([...(await read.tasks[0].inputs()).keys()]).toEqual(['a.csv']);
  expect(textOf((await read.answerKey('Sales/new'))!.files.get('check.py')!.bytes)).toBe('pass');
});

test('the rubric that the window offers is a valid one', async () => {
  const suite = tempDir();
  const id = await writeTask(suite, {
    ...TASK,
    grading: { file: 'rubric.yaml', text: GRADERS['rubric.yaml'].template },
  });
  expect(await (await readSuite(suite)).answerKey(id)).toMatchObject({
    rubric: { criteria: [{ weight: 1 }, { weight: 2 }] },
  });
});

test.each<[Partial<NewTask>, string]>([
  [{ grading: { file: 'rubric.yaml', text: 'criterea: [a]' } }, 'rubric.yaml:1'],
  [{ name: 'OLD' }, 'already a task'],
  [{ domain: 'linked' }, 'is a link or a file'],
  [{ domain: '..' }, 'The domain cannot be used'],
  [{ name: '_aside' }, 'left out of its suite'],
  [{ name: 'task.md' }, 'name of a file'],
  [{ prompt: ' \n' }, 'assignment is empty'],
  [{ prompt: 'x'.repeat(2 ** 20 + 1) }, 'over 1 MiB'],
  [{ inputs: [input('../task.md')] }, 'cannot be used'],
  [{ inputs: [input('a.csv'), input('A.csv')] }, 'Two inputs'],
])('refusal %# leaves every folder as it was', async (change, message) => {
  const dir = tempDir({ 'suite/sales/old/task.md': 'Old.', 'elsewhere/keep/task.md': 'Kept.' });
  symlinkSync(join(dir, 'elsewhere'), join(dir, 'suite/linked'), 'junction');
  const before = everything(dir);
  await expect(writeTask(join(dir, 'suite'), { ...TASK, ...change })).rejects.toThrow(message);
  expect(everything(dir)).toEqual(before);
});

test('any name is either refused or gives a task that the suite lists', async () => {
  const name = fc.oneof(fc.string({ maxLength: 6 }), fc.string({ unit: 'grapheme', maxLength: 4 }));
  await fc.assert(
    fc.asyncProperty(name, name, async (domain, taskName) => {
      const dir = tempDir({ 'suite/.keep': '' });
      const id = await writeTask(join(dir, 'suite'), { ...TASK, domain, name: taskName }).catch((error) => {
        expect(error).toBeInstanceOf(InputError);
      });
      expect(readdirSync(dir)).toEqual(['suite']);
      if (id) expect((await readSuite(join(dir, 'suite'))).tasks.map((task) => task.id)).toEqual([id]);
      else expect(readdirSync(join(dir, 'suite'))).toEqual(['.keep']);
    }),
    { numRuns: 50 },
  );
});

test('only a suite or an empty folder is listed, and only a listed one is read', async () => {
  const store = openStore(tempDir());
  onTestFinished(() => store.close());
  const dir = tempDir({ 'shop/tasks/d/t/task.md': 'Do it.', 'empty/.keep': '', 'letters/dear.txt': '' });
  const [shop, empty] = [join(dir, 'shop/tasks'), join(dir, 'empty')];

  await expect(addSuite(store, join(dir, 'letters'))).rejects.toThrow(InputError);
  for (const folder of [shop, empty, shop]) await addSuite(store, folder);
  expect(listSuites(store).map(({ name }) => name)).toEqual(['Starter', 'empty', 'shop/tasks']);
  expect(await openSuite(store, empty)).toBeNull();
  expect((await openSuite(store, shop))!.tasks).toHaveLength(1);

  forgetSuite(store, shop);
  await expect(openSuite(store, shop)).rejects.toThrow('not among the suites');
  expect((await readSuite(shop)).tasks).toHaveLength(1);
});
