import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { InputError } from '../errors.ts';
import { textOf } from '../files.ts';

/** Looks up a key by the name of its variable. Keys are never stored, and never put in `process.env`. */
export type Keys = (variable: string) => string;

function readEnvFile(folder: string): NodeJS.Dict<string> {
  const file = join(folder, '.env');
  // A Python environment is often a folder of this name.
  if (!existsSync(file) || !statSync(file).isFile()) return {};
  return parseEnv(textOf(readFileSync(file)));
}

/** The environment comes first, then the `.env` file of each folder in turn. */
export function keysFrom(folders: readonly string[]): Keys {
  return (variable) => {
    const sources = [process.env, ...folders.map(readEnvFile)];
    const key = sources.map((source) => source[variable]?.trim()).find(Boolean);
    if (!key) {
      throw new InputError(
        `${variable} is not set. Export it, or add the line ${variable}=… to a .env file beside the study file.`,
      );
    }
    if (!/^[\x21-\x7e]+$/.test(key)) {
      throw new InputError(`${variable} holds a space or a character that no key has. Copy the key again.`);
    }
    return key;
  };
}
