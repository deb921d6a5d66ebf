import { stripVTControlCharacters } from 'node:util';

export interface GlobalOptions {
  data?: string;
  json?: boolean;
}

export const EXIT = { done: 0, badInput: 1, unfinished: 2 } as const;

// A reader such as `head` may leave early, and that is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

/** Text from a user or a model, with nothing in it that a terminal would act on. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Prints a command's result as JSON or as paragraphs of text, whichever was asked for. */
export function print<T>(options: GlobalOptions, value: T, asText: (value: T) => (string | false)[]): void {
  if (options.json) printJson(value);
  else process.stdout.write(`${asText(value).filter(Boolean).join('\n\n')}\n`);
}

/** Progress and asides go to stderr, so that stdout holds the result alone. */
export function note(line: string): void {
  process.stderr.write(`${plain(line)}\n`);
}
