import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../errors.ts';
import { textFiles, under } from '../files.ts';
import { readFolder, writeFolder } from '../folder.ts';
import { stockHarness } from '../harness/folder.ts';
import { SURFACES } from '../harness/surface.pure.ts';
import { embeddedId } from '../models/embedded/files.ts';
import { resourcePath } from '../paths.ts';
import { listed } from '../text.pure.ts';
import { parseStudy, readStudy, type StudyFile } from './spec.ts';

/** Scripted, unless it is given a model: `provider/model`, a GGUF file, or `auto`. */
export function demoStudy(model?: string): StudyFile {
  if (model === undefined) return readStudy(resourcePath('demo.yaml'));
  const solver = solverFor(model.trim());
  const study = {
    ...readStudy(resourcePath('demo-model.yaml')).value,
    name: `Demo on ${basename(solver, '.gguf')}`,
    models: { solver },
  };
  // The file is not the user's, so a mistake is not placed in it.
  const file = parseStudy(JSON.stringify(study), 'demo.yaml');
  return { ...file, mistake: (_, message) => new InputError(message) };
}

function solverFor(model: string): string {
  const namesProvider = /^[\w-][\w.-]*\/./.test(model) && !existsSync(model);
  return namesProvider ? model : `embedded/${embeddedId(model)}`;
}

/** A finished study of a real model, as a bundle. */
export const exampleBundle = (): string => resourcePath('example.tackroom');

/** Writes a study file, a base harness and a sample task, and returns their paths. It overwrites nothing. */
export async function writeExample(dir: string): Promise<string[]> {
  const base = textFiles(under('base', await stockHarness(SURFACES.opencode)));
  const files = new Map([...(await readFolder(resourcePath('init'))), ...base]);
  const taken = [...files.keys()].filter((path) => existsSync(join(dir, path)));
  if (taken.length) throw new InputError(`${dir} already holds ${listed(taken, 3)}. Choose another folder.`);
  await writeFolder(dir, files);
  return [...files.keys()].sort();
}
