import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { InputError } from '../errors.ts';
import { textOf } from '../files.ts';
import { withNewlines } from '../text.pure.ts';
import { keyVariableSchema } from './settings.ts';

/** Looks up a key by the name of its variable. Keys are never stored, and never put in `process.env`. */
export type Keys = (variable: string) => string;

const KEY = /^[\x21-\x7e]+$/;

function envLines(folder: string): string[] {
  const file = join(folder, '.env');
  // A Python environment is often a folder of this name.
  return existsSync(file) && statSync(file).isFile()
    ? withNewlines(textOf(readFileSync(file))).split('\n')
    : [];
}

/** Node's parser loses its place after a line of spaces, so it is given one line at a time. */
function valueIn(line: string, variable: string): string | undefined {
  return ownValue(parseEnv(line.trim()), variable);
}

function ownValue(source: NodeJS.Dict<string>, variable: string): string | undefined {
  return Object.hasOwn(source, variable) ? source[variable]?.trim() : undefined;
}

function fromFile(folder: string, variable: string): string | undefined {
  return envLines(folder)
    .map((line) => valueIn(line, variable))
    .findLast(Boolean);
}

/** The environment comes first, then the `.env` file of each folder in turn. */
export function keysFrom(folders: readonly string[]): Keys {
  return (variable) => {
    const key = [
      ownValue(process.env, variable),
      ...folders.map((folder) => fromFile(folder, variable)),
    ].find(Boolean);
    if (!key) {
      throw new InputError(
        `${variable} is not set. Export it, enter it in Settings, or add the line ${variable}=… to a .env file beside the study file.`,
      );
    }
    if (!KEY.test(key)) {
      throw new InputError(`${variable} holds a space or a character that no key has. Copy the key again.`);
    }
    return key;
  };
}

/** Where a variable is set, if anywhere. The key itself is never given out. */
export function keySource(dataDir: string, variable: string): 'environment' | 'file' | null {
  if (ownValue(process.env, variable)) return 'environment';
  return fromFile(dataDir, variable) ? 'file' : null;
}

/** Puts a key in the data folder's `.env`, which only its owner may read. Null removes it. */
export function saveKey(dataDir: string, variable: string, typed: string | null): void {
  if (!keyVariableSchema.safeParse(variable).success) {
    throw new InputError('A key is kept under the name of a variable, such as GEMINI_API_KEY.');
  }
  const key = typed?.trim();
  if (key !== undefined && (!KEY.test(key) || key.includes("'"))) {
    throw new InputError('That holds a space or a character that no key has. Copy the key again.');
  }
  writeKey(dataDir, variable, key);
}

export function removeKey(dataDir: string, variable: string): void {
  if (fromFile(dataDir, variable)) writeKey(dataDir, variable);
}

function writeKey(dataDir: string, variable: string, key?: string): void {
  const others = envLines(dataDir).filter((line) => valueIn(line, variable) === undefined);
  const text = [others.join('\n').trim(), key && `${variable}='${key}'`].filter(Boolean).join('\n');

  const [file, draft] = [join(dataDir, '.env'), join(dataDir, `.env.${process.pid}`)];
  writeFileSync(draft, `${text}\n`, { mode: 0o600 });
  renameSync(draft, file);
}
