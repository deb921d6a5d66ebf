import { basename, dirname, posix } from 'node:path';
import type { z } from 'zod';
import { groupBy } from '../../../collections.pure.ts';
import { InputError, messageOf } from '../../../errors.ts';
import { textOf } from '../../../files.ts';
import type { Warn } from '../../../trajectory/formats/draft.ts';
import { firstProblem } from '../../../trajectory/formats/fields.ts';
import type { ImportFolder } from '../folder.ts';
import {
  baseJudgedSchema,
  type Config,
  configSchema,
  type Grade,
  judgedSchema,
  type Summary,
  summarySchema,
} from './records.ts';

/** `<bench>-<substrate>-agg<k>`, and then perhaps a seed and a tag. */
const NAMESPACE = /^(?<bench>.+?)-(?<substrate>[^-]+)-agg\d+(-|$)/;
/** Nothing below a task's folder is another task. */
const IN_A_TASK = /-(agg|seq)\d+[^/]*\/[^/]+\/[^/]+$/;

/** One namespace of the reference release: a suite, run in one mode or both, with one k and one seed. */
export interface Sweep {
  name: string;
  bench: string;
  substrate: string;
  /** In the import's folder. It is `..` if that is the folder of one task. */
  dir: string;
  tasks: { dir: string; summary: Summary }[];
  config: Config | undefined;
  grades: Grade[];
  /** The release's demo, which runs no model. */
  scripted: boolean;
}

/** The files named summary.json that lie where the release puts them. */
export function findSummaries(folder: ImportFolder): string[] {
  return folder
    .walk('', (name) => !IN_A_TASK.test(name))
    .filter((name) => posix.basename(name) === 'summary.json' && NAMESPACE.test(namespaceOf(folder, name)));
}

export function readSweeps(folder: ImportFolder, warn: Warn): Sweep[] {
  function read<T>(name: string, schema: z.ZodType<T>): T | undefined {
    try {
      const bytes = folder.read(name);
      const { data, error } = bytes ? schema.safeParse(JSON.parse(textOf(bytes))) : {};
      if (error) warn(`${name}: it does not follow its format (${firstProblem(error)}), and was left out.`);
      return data;
    } catch (error) {
      const why = `it is not valid JSON (${messageOf(error)}), and was left out.`;
      warn(`${name}: ${error instanceof InputError ? error.message : why}`);
      return undefined;
    }
  }

  const byDir = groupBy(findSummaries(folder), (name) => posix.join(name, '../..'));
  return [...byDir].flatMap(([dir, names]) => {
    const name = namespaceOf(folder, names[0]);
    const { bench = '', substrate = '' } = NAMESPACE.exec(name)?.groups ?? {};
    const tasks = names.flatMap((file) => {
      const summary = read(file, summarySchema);
      return summary ? { dir: posix.dirname(file), summary } : [];
    });
    if (!tasks.length) return [];
    const config = read(posix.join(dir, 'config.json'), configSchema);
    const grades = [
      ...(read(posix.join(dir, 'judged.json'), judgedSchema) ?? []),
      ...(read(posix.join(dir, 'base_judged.json'), baseJudgedSchema) ?? []),
    ];
    return { name, bench, substrate, dir, tasks, config, grades, scripted: bench === 'demo' };
  });
}

function namespaceOf(folder: ImportFolder, summary: string): string {
  return basename(dirname(dirname(`${folder.root}/${summary}`)));
}
