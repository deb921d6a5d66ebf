import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { groupBy } from '../collections.pure.ts';
import { InputError, messageOf } from '../errors.ts';
import { textOf } from '../files.ts';
import { seededRandom } from '../random.ts';
import type { Task } from '../tasks/task.ts';
import { listed } from '../text.pure.ts';

type Named = Pick<Task, 'id' | 'domain'>;

const SPLIT_SEED = 42;
const TRAIN_FRACTION = 0.5;

/** Domains by name, each with its tasks in the order given. */
function byDomain<T extends Named>(tasks: readonly T[]): [string, T[]][] {
  return [...groupBy(tasks, ({ domain }) => domain)].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The order in which one seed meets the tasks. As in the reference release, the cap follows the shuffle. */
export function streamOf<T extends Named>(
  sorted: readonly T[],
  seed: number | null,
  perDomain?: number,
): T[] {
  const shuffle = <Item>(items: Item[], salt: string): Item[] =>
    seed === null ? items : seededRandom(`${seed}:${salt}`).shuffle(items);
  return shuffle(byDomain(sorted), '__domains__').flatMap(([domain, tasks]) =>
    shuffle(tasks, domain).slice(0, perDomain),
  );
}

const splitSchema = z.object({ train: z.array(z.string()), test: z.array(z.string()) });

export type Split = z.infer<typeof splitSchema>;

/** Half of each domain for training, as the reference release splits by default. */
export function stockSplit(sorted: readonly Named[]): Split {
  const split: Split = { train: [], test: [] };
  for (const [domain, tasks] of byDomain(sorted)) {
    const ids = seededRandom(`${SPLIT_SEED}:${domain}`).shuffle(tasks.map(({ id }) => id));
    const cut = Math.floor(ids.length * TRAIN_FRACTION);
    ids.forEach((id, index) => split[index < cut ? 'train' : 'test'].push(id));
  }
  return split;
}

export function readSplit(file: string, tasks: readonly Named[]): Split {
  let split: Split;
  try {
    split = splitSchema.parse(JSON.parse(textOf(readFileSync(file))));
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'it has another shape' : messageOf(error);
    throw new InputError(`${file} must be JSON with "train" and "test" lists of task ids, but ${cause}.`);
  }
  const unseen = new Set(tasks.map(({ id }) => id));
  const wrong = [...split.train, ...split.test].filter((id) => !unseen.delete(id));
  if (wrong.length) {
    throw new InputError(
      `${file} lists tasks twice, or ones that the suite lacks: ${listed(wrong)}. Remove them.`,
    );
  }
  return split;
}
