import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../errors.ts';
import { textFiles, under } from '../files.ts';
import { readFolder, writeFolder } from '../folder.ts';
import { stockHarness } from '../harness/folder.ts';
import { SURFACES } from '../harness/surface.pure.ts';
import { resourcePath } from '../paths.ts';
import { listed } from '../text.pure.ts';
import { readStudy, type StudyFile } from './spec.ts';

export function demoStudy(): StudyFile {
  return readStudy(resourcePath('demo.yaml'));
}

/** Writes a study file, a base harness and a sample task, and returns their paths. It overwrites nothing. */
export async function writeExample(dir: string): Promise<string[]> {
  const base = textFiles(under('base', await stockHarness(SURFACES.opencode)));
  const files = new Map([...(await readFolder(resourcePath('init'))), ...base]);
  const taken = [...files.keys()].filter((path) => existsSync(join(dir, path)));
  if (taken.length) throw new InputError(`${dir} already holds ${listed(taken, 3)}. Choose another folder.`);
  await writeFolder(dir, files);
  return [...files.keys()].sort();
}
