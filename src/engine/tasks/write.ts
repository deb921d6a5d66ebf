import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '../errors.ts';
import { type FileContent, textFiles, under } from '../files.ts';
import { listFolder, writeFolder } from '../folder.ts';
import { newId } from '../store/ids.ts';
import { readOwnTasks } from './formats/own.ts';
import { nameFault } from './write-names.pure.ts';

export interface NewTask {
  domain: string;
  name: string;
  prompt: string;
  inputs: [name: string, content: FileContent][];
  /** Null leaves the task ungraded. */
  grading: { file: 'check.py' | 'rubric.yaml'; text: string } | null;
}

const folded = (name: string): string => name.normalize().toLowerCase();

/** Adds a task to a folder of your own tasks, whole or not at all, and returns its id. It overwrites nothing. */
export async function writeTask(suite: string, task: NewTask): Promise<string> {
  const [typedDomain, name] = [task.domain.trim().normalize(), task.name.trim().normalize()];
  requireName('The domain', typedDomain, 'folder');
  requireName('The name', name, 'folder');
  if (!task.prompt.trim()) throw new InputError('The assignment is empty. Write what the agent is to do.');
  const seen = new Set<string>();
  for (const [input] of task.inputs) {
    requireName(`The input "${input}"`, input, 'file');
    if (seen.has(folded(input))) throw new InputError(`Two inputs are named ${input}. Remove one.`);
    seen.add(folded(input));
  }

  // Names that differ only in letter case are one folder on macOS and Windows.
  const known = listFolder(suite).find((entry) => folded(entry.name) === folded(typedDomain));
  const domain = known?.name ?? typedDomain;
  if (known && !known.isDirectory()) {
    throw new InputError(`${join(suite, domain)} is a link or a file, not a folder. Choose another domain.`);
  }
  if (known && listFolder(join(suite, domain)).some((entry) => folded(entry.name) === folded(name)))
    throw new InputError(`There is already a task ${domain}/${name}. Choose another name.`);

  const files = new Map([
    ...textFiles([['task.md', `${task.prompt.trim()}\n`]]),
    ...under('inputs', task.inputs),
    ...textFiles(task.grading ? [[`grading/${task.grading.file}`, task.grading.text]] : []),
  ]);
  // Readers pass over a folder that starts with a dot, so they never see half a task.
  const staging = join(suite, `.new-${newId()}`);
  try {
    await writeFolder(join(staging, domain, name), files);
    readOwnTasks(staging);
    await mkdir(join(suite, domain), { recursive: true });
    await rename(join(staging, domain, name), join(suite, domain, name));
  } catch (error) {
    throw new InputError(`The task was not written. ${messageOf(error).replaceAll(staging, suite)}`);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
  return `${domain.normalize()}/${name}`;
}

function requireName(subject: string, name: string, kind: 'file' | 'folder'): void {
  const fault = nameFault(name, kind);
  if (fault) throw new InputError(`${subject} cannot be used. ${fault}`);
}
