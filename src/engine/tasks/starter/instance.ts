import { readFileSync } from 'node:fs';
import { resourcePath } from '../../paths.ts';
import type { Random } from '../../random.ts';

/** One drawing of a starter task. Files are given by name, as text. */
export interface Instance {
  prompt: string;
  inputs: Record<string, string>;
  grading: Record<string, string>;
}

/** A domain's tasks by name. */
export type Domain = Record<string, (random: Random) => Instance>;

export function starterResource(...segments: string[]): string {
  return readFileSync(resourcePath('starter', ...segments), 'utf8');
}

export function lines(texts: string[]): string {
  return texts.map((text) => `${text}\n`).join('');
}
