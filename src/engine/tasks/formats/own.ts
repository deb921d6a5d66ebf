import type { Dirent } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../errors.ts';
import type { Files } from '../../files.ts';
import { linkRefused, listFolder, readFolder } from '../../folder.ts';
import type { AnswerKey } from '../answer-key.ts';
import { parseRubric } from '../rubric.ts';
import type { SuiteEntry } from './format.ts';
import { readPrompt, readText, subfolders } from './reading.ts';

const LAYOUT = '<domain>/<task>/task.md';

/** Names that were surely meant as another. Ignoring one would run a task without its inputs or grading. */
const NEAR_MISSES = new Map([
  ['input', 'inputs/'],
  ['grade', 'grading/'],
  ['grader', 'grading/'],
  ['check.py', 'grading/check.py'],
  ['rubric.yaml', 'grading/rubric.yaml'],
]);

/** Reads `<domain>/<task>/task.md`, with `inputs/` and `grading/` beside it. */
export function readOwnTasks(root: string): SuiteEntry[] {
  const domains = subfolders(root);
  if (isTask(root)) {
    throw new InputError(
      `${root} is a single task. Tasks lie at ${LAYOUT}, so set \`tasks\` to the folder above its domain: ${dirname(dirname(root))}`,
    );
  }
  if (domains.length > 0 && domains.every(isTask)) {
    throw new InputError(
      `${root} holds tasks but no domains. Tasks lie at ${LAYOUT}: if this is a domain, set \`tasks\` to ${dirname(root)} and choose it with \`select\`; if not, move its tasks into a domain folder.`,
    );
  }
  const entries = domains.flatMap(readDomain);
  if (entries.length === 0) {
    throw new InputError(`${root} holds no tasks. Add one at ${LAYOUT}; \`tackroom init\` writes a sample.`);
  }
  return entries;
}

export function holdsOwnTasks(root: string): boolean {
  return subfolders(root).some((domain) => subfolders(domain).some(isTask));
}

function readDomain(dir: string): SuiteEntry[] {
  if (isTask(dir)) {
    throw new InputError(`${dir} is a task outside any domain. Move it so that it lies at ${LAYOUT}.`);
  }
  return subfolders(dir).map((taskDir) => readTask(basename(dir).normalize(), taskDir));
}

function readTask(domain: string, dir: string): SuiteEntry {
  const entries = listFolder(dir);
  const prompt = find(dir, entries, 'task.md', 'file');
  if (!prompt) {
    throw new InputError(
      `${dir} has no task.md. Add one, or start the folder's name with _ to leave it out.`,
    );
  }
  for (const { name } of entries) {
    const meant = NEAR_MISSES.get(name.toLowerCase());
    if (meant && !find(dir, entries, meant.slice(0, meant.indexOf('/')), 'folder')) {
      throw new InputError(`${join(dir, name)} would be ignored. Move it to ${meant} in that task.`);
    }
  }
  const inputs = find(dir, entries, 'inputs', 'folder');
  const grading = find(dir, entries, 'grading', 'folder');
  const assignment = readPrompt(prompt);
  const answerKey = grading ? answerKeyReader(grading, assignment) : () => Promise.resolve(null);
  return {
    task: {
      id: `${domain}/${basename(dir).normalize()}`,
      domain,
      prompt: assignment,
      inputs: async (): Promise<Files> => (inputs ? readFolder(inputs) : new Map()),
    },
    answerKey,
  };
}

/** Finds the checker and reads a rubric at once, so that a mistake stops a study before it has cost anything. */
function answerKeyReader(dir: string, assignment: string): () => Promise<AnswerKey> {
  const entries = listFolder(dir);
  const check = find(dir, entries, 'check.py', 'file');
  const rubric = find(dir, entries, 'rubric.yaml', 'file') ?? find(dir, entries, 'rubric.yml', 'file');
  if (check && rubric) throw new InputError(`${dir} holds both a checker and a rubric. Keep one of them.`);
  const path = check ?? rubric;
  if (!path) {
    throw new InputError(
      `${dir} has no check.py or rubric.yaml. Add one, or remove the folder to leave the task ungraded.`,
    );
  }
  const grader = check
    ? ({ kind: 'check' } as const)
    : ({ kind: 'rubric', rubric: parseRubric(path, readText(path), assignment) } as const);
  const usualName = check ? 'check.py' : 'rubric.yaml';
  return async () => {
    const files = Array.from(
      await readFolder(dir),
      ([name, content]) => [name === basename(path) ? usualName : name, content] as const,
    );
    return { ...grader, files: new Map(files) };
  };
}

/** The path of a task's part, in whatever letter case it was saved. */
function find(dir: string, entries: Dirent[], name: string, kind: 'file' | 'folder'): string | undefined {
  const [entry, twin] = entries.filter((candidate) => candidate.name.toLowerCase() === name);
  if (!entry) return undefined;
  if (twin) throw new InputError(`${dir} holds both ${entry.name} and ${twin.name}. Keep one of them.`);
  const path = join(dir, entry.name);
  if (entry.isSymbolicLink()) throw linkRefused(path);
  if (kind === 'file' ? entry.isFile() : entry.isDirectory()) return path;
  throw new InputError(`${path} is not a ${kind}. Make it one, or remove it.`);
}

function isTask(dir: string): boolean {
  return listFolder(dir).some(({ name }) => name.toLowerCase() === 'task.md');
}
