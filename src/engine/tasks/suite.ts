import { InputError } from '../errors.ts';
import type { AnswerKey } from './answer-key.ts';
import type { SuiteEntry } from './formats/format.ts';
import { readHarbor } from './formats/harbor.ts';
import { readJobBench } from './formats/jobbench.ts';
import { readLab } from './formats/lab.ts';
import { holdsOwnTasks, readOwnTasks } from './formats/own.ts';
import { readWorkBuddy } from './formats/workbuddy.ts';
import type { Task } from './task.ts';

export interface Suite {
  format: string;
  /** Sorted by id, in code unit order. */
  tasks: Task[];
  /** Null if the task has no grading part. */
  answerKey(taskId: string): Promise<AnswerKey | null>;
}

/** `location` is an absolute folder, `starter`, or `starter:<seed>` for fresh instances of its tasks. */
export async function readSuite(location: string): Promise<Suite> {
  const starter = /^starter(?::(.+))?$/.exec(location);
  if (!starter) return recognise(location);
  const { drawStarterTasks } = await import('./formats/starter.ts');
  return suiteOf('starter', drawStarterTasks(starter[1] ?? '0'));
}

/** Each finds no task in a folder of a later one's format. */
const READERS = { workbuddy: readWorkBuddy, harbor: readHarbor, jobbench: readJobBench, lab: readLab };

function recognise(location: string): Suite {
  for (const [format, read] of holdsOwnTasks(location) ? [] : Object.entries(READERS)) {
    const entries = read(location);
    if (entries.length) return suiteOf(format, entries);
  }
  return suiteOf('own', readOwnTasks(location));
}

function suiteOf(format: string, entries: SuiteEntry[]): Suite {
  const byId = new Map(entries.map((entry) => [entry.task.id, entry]));
  const twin = entries.find((entry) => byId.get(entry.task.id) !== entry);
  if (twin)
    throw new InputError(
      `Two tasks are called ${twin.task.id}. Rename one, or set \`tasks\` to a folder further down.`,
    );
  return {
    format,
    tasks: entries.map(({ task }) => task).sort((a, b) => (a.id < b.id ? -1 : 1)),
    async answerKey(taskId) {
      const entry = byId.get(taskId);
      if (!entry) throw new InputError(`The suite has no task ${taskId}. If it was moved, put it back.`);
      return entry.answerKey();
    },
  };
}
