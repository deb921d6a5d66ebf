import { type Command, InvalidArgumentError } from 'commander';
import { InputError, messageOf, OutageError } from '../engine/errors.ts';
import { EXIT, type GlobalOptions, plain, printJson } from './terminal/output.ts';

/** A command's module. It is given its options, and then its arguments. */
interface CommandModule {
  run(options: never, ...args: never[]): Promise<void> | void;
}

/** Loads a command only when it is run, and turns what it throws into a message and an exit code. */
export function action(load: () => Promise<CommandModule>): (this: Command) => Promise<void> {
  return async function () {
    const options = this.optsWithGlobals<GlobalOptions>();
    try {
      await (await load()).run(options as never, ...(this.processedArgs as never[]));
    } catch (error) {
      const expected = error instanceof InputError || error instanceof OutageError;
      console.error(expected ? plain(error.message) : error);
      if (options.json) printJson({ error: messageOf(error) });
      process.exitCode = EXIT.badInput;
    }
  };
}

/** Commander's own errors, such as an unknown option, come before any options have been read. */
export function printUsageError(text: string, write: (text: string) => void): void {
  write(text);
  if (process.argv.includes('--json')) printJson({ error: text.replace(/^error: /, '').trim() });
}

export function positiveNumber(text: string): number {
  const value = Number(text.replaceAll('_', ''));
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError('It must be a number above 0, with no separators.');
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}
