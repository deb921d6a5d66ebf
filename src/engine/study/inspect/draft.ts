// A study file as the window holds it: its text, and where it lies or would lie.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Document, isScalar, visit } from 'yaml';
import { InputError, messageOf } from '../../errors.ts';
import { textOf } from '../../files.ts';
import { unreadable } from '../../folder.ts';
import { specSchema } from '../spec.ts';
import type { Study } from '../studies.ts';

const SIZE_LIMIT = 1024 * 1024;
const YAML_NAME = /\.ya?ml$/i;

export interface Draft {
  text: string;
  /** It need not exist: it says where relative paths start. */
  path: string;
}

/** Any other file might hold keys, or be worth more than a study file. */
function yamlPath(path: string): string {
  if (YAML_NAME.test(path)) return resolve(path);
  throw new InputError(`${path} is not a study file. Its name must end in .yaml or .yml.`);
}

export function openDraft(typed: string): Draft {
  const path = yamlPath(typed);
  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= SIZE_LIMIT) bytes = readFileSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
  if (!bytes) throw new InputError(`${path} is larger than 1 MB. Is it the right file?`);
  if (bytes.includes(0)) throw new InputError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return { path, text: textOf(bytes) };
}

/** Replaces a file only if it holds the text in `over`. Otherwise it writes nothing, and returns what the file holds. */
export function saveDraft(
  { text, path: typed }: Draft,
  over: string | null,
): { path: string; conflict: string | null } {
  const path = yamlPath(typed);
  const present = statSync(path, { throwIfNoEntry: false }) ? openDraft(path).text : null;
  if (present !== null && present !== over && present !== text) return { path, conflict: present };
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw new InputError(`Cannot write ${path}. Choose another folder. (${messageOf(error)})`);
  }
  return { path, conflict: null };
}

export function yamlFilesIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => YAML_NAME.test(name));
  } catch (error) {
    throw unreadable(folder, error);
  }
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function without(defaults: unknown, value: unknown): unknown {
  if (!isRecord(value) || !isRecord(defaults)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key, inner]) => !isDeepStrictEqual(inner, defaults[key]))
      .map(([key, inner]) => [key, without(defaults[key], inner)]),
  );
}

/** The file that would run a study again, less every setting that is at its default. */
export function draftOf({ manifest: { spec, folder } }: Study): Draft {
  const defaults = specSchema.parse({ tasks: '-', models: { solver: '-/-' } });
  const { name, ...settings } = spec;
  const document = new Document(without(defaults, { name, ...settings }));
  visit(document, { Seq: (_, list) => void (list.flow = list.items.every(isScalar)) });
  return {
    text: document.toString({ flowCollectionPadding: false, lineWidth: 0 }),
    path: join(folder, 'study.yaml'),
  };
}
