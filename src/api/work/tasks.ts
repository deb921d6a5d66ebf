import { InputError } from '../../engine/errors.ts';
import type { Files } from '../../engine/files.ts';
import type { Store } from '../../engine/store/store.ts';
import { requireCompiling } from '../../engine/study/grading/compile.ts';
import { readDocument } from '../../engine/tasks/documents.ts';
import { clipDocument, type ShownDocument } from '../../engine/tasks/documents/clip.ts';
import { openSuite } from '../../engine/tasks/registry.ts';
import type { Suite } from '../../engine/tasks/suite.ts';
import type { Task } from '../../engine/tasks/task.ts';
import { type NewTask, writeTask } from '../../engine/tasks/write.ts';

export { taskResults } from '../../engine/study/task-results.ts';
export { addSuite } from '../../engine/tasks/registry.ts';

interface TaskAddress {
  suite: string;
  task: string;
}

type FileAddress = TaskAddress & { path: string };

export interface FileEntry {
  path: string;
  bytes: number;
}

export interface Listing {
  format: string;
  tasks: Pick<Task, 'id' | 'domain'>[];
}

export async function list(store: Store, location: string): Promise<Listing> {
  const { format, tasks } = (await openSuite(store, location)) ?? { format: 'own', tasks: [] };
  return { format, tasks: tasks.map(({ id, domain }) => ({ id, domain })) };
}

export async function publicPart(
  store: Store,
  address: TaskAddress,
): Promise<{ prompt: string; inputs: FileEntry[] }> {
  const { task } = await find(store, address);
  return { prompt: task.prompt, inputs: entriesOf(await task.inputs()) };
}

export async function inputFile(store: Store, address: FileAddress): Promise<ShownFile> {
  const { task } = await find(store, address);
  return shownFile(await task.inputs(), address.path);
}

/** Null if the task is ungraded. */
export async function gradingPart(store: Store, address: TaskAddress): Promise<FileEntry[] | null> {
  const files = await gradingFiles(store, address);
  return files ? entriesOf(files) : null;
}

export async function gradingFile(store: Store, address: FileAddress): Promise<ShownFile> {
  return shownFile((await gradingFiles(store, address)) ?? new Map(), address.path);
}

export async function write(store: Store, location: string, task: NewTask): Promise<string> {
  const { format } = await list(store, location);
  if (format !== 'own')
    throw new InputError('Tasks can be added only to a folder of your own tasks. Choose another suite.');
  if (task.grading?.file === 'check.py') await requireCompiling([['check.py', task.grading.text]]);
  return writeTask(location, task);
}

async function find(store: Store, address: TaskAddress): Promise<{ suite: Suite; task: Task }> {
  const suite = await openSuite(store, address.suite);
  const task = suite?.tasks.find(({ id }) => id === address.task);
  if (!suite || !task)
    throw new InputError(`The suite has no task ${address.task}. Choose one from the list.`);
  return { suite, task };
}

async function gradingFiles(store: Store, address: TaskAddress): Promise<Files | undefined> {
  const { suite, task } = await find(store, address);
  return (await suite.answerKey(task.id))?.files;
}

function entriesOf(files: Files): FileEntry[] {
  return Array.from(files, ([path, { bytes }]) => ({ path, bytes: bytes.length }));
}

interface ShownFile {
  shown: ShownDocument;
  image?: Blob;
}

async function shownFile(files: Files, path: string): Promise<ShownFile> {
  const file = files.get(path);
  if (!file) throw new InputError(`The task has no file ${path}. Choose one from the list.`);
  const document = await readDocument(path, file.bytes);
  const image =
    document.kind === 'image'
      ? new Blob([new Uint8Array(file.bytes)], { type: document.mediaType })
      : undefined;
  return { shown: clipDocument(document), image };
}
