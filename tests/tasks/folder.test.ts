import { readdirSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textFiles } from '../../src/engine/files.ts';
import { readFolder, writeFolder } from '../../src/engine/folder.ts';
import { tempDir } from '../support/temp.ts';

test('what is written is read back', async () => {
  const path = fc.stringMatching(/^([ab]\/){0,3}[a-zé税][a-z -]{0,5}\.x$/u);
  const content = fc.record({ bytes: fc.uint8Array().map((bytes) => Buffer.from(bytes)) });
  await fc.assert(
    fc.asyncProperty(fc.dictionary(path, content, { maxKeys: 40 }), async (entries) => {
      const [dir, files] = [join(tempDir(), 'new'), new Map(Object.entries(entries))];
      await writeFolder(dir, files);
      expect(await readFolder(dir)).toEqual(files);
    }),
    { numRuns: 20 },
  );
});

test.skipIf(process.platform === 'win32')('keeps the executable bit', async () => {
  const dir = tempDir();
  await writeFolder(dir, new Map([['run.sh', { bytes: Buffer.from(''), executable: true }]]));
  expect((await readFolder(dir)).get('run.sh')?.executable).toBe(true);
});

test('skips litter, keeps other hidden files, and composes names', async () => {
  const names = [
    '.DS_Store',
    '._a',
    'a/Thumbs.db',
    '~$a.docx',
    '__pycache__/a.pyc',
    '.git/HEAD',
    '.codex/h',
    'e\u0301',
  ];
  const files = await readFolder(tempDir(Object.fromEntries(names.map((name) => [name, '']))));
  expect([...files.keys()]).toEqual(['.codex/h', '\u00e9']);
});

test('refuses a link by name', async () => {
  const dir = tempDir({ 'a/b': '' });
  symlinkSync('b', join(dir, 'a', 'link'));
  await expect(readFolder(dir)).rejects.toThrow(`${join(dir, 'a', 'link')} is a symbolic link`);
});

test('refuses what is too large, too deep, missing or no folder', async () => {
  const dir = tempDir({ big: '' });
  truncateSync(join(dir, 'big'), 2 ** 30 + 1);
  await expect(readFolder(dir)).rejects.toThrow('more than 1024 MiB');
  await expect(readFolder(tempDir({ [`${'a/'.repeat(65)}b`]: '' }))).rejects.toThrow('64 levels');
  await expect(readFolder(join(dir, 'gone'))).rejects.toThrow('does not exist');
  await expect(readFolder(join(dir, 'big'))).rejects.toThrow('is a file');
});

test('writes nothing if one path leaves the folder', async () => {
  const dir = tempDir();
  const files = textFiles(Object.entries({ fine: '', 'a/../../out': '' }));
  await expect(writeFolder(join(dir, 'in'), files)).rejects.toThrow('not inside');
  expect(readdirSync(dir)).toEqual([]);
});
