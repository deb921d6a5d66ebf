import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync } from 'node:fs';
import { messageOf } from '../../engine/errors.ts';
import { WORKSPACE, type ExecResult } from '../../engine/sandbox/sandbox.ts';
import type { CommandOptions } from '../machine.ts';
import { Output } from '../output.ts';
import { openInput, openPipe } from './pipes.ts';
import { killGroup, sacrificeFirst } from './processes.ts';

const SHELL = existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';
/** Linux refuses an argument of 128 KiB, and a here-document can be longer. */
const ARGUMENT_BYTES = 100_000;
/** How long to wait for output once the shell has exited, should a background process hold its pipes. */
const LINGER_MS = 50;
const CANNOT_EXECUTE = 126;

export async function exec(command: string, options: CommandOptions): Promise<ExecResult> {
  try {
    return await run(command, options);
  } catch (error) {
    // Out of processes, say. That is for the agent to read.
    const stderr = `The command could not be started: ${messageOf(error).slice(0, 200)}\n`;
    return { exitCode: CANNOT_EXECUTE, timedOut: false, stdout: '', stderr };
  }
}

async function run(command: string, options: CommandOptions): Promise<ExecResult> {
  const { timeoutMs, signal } = options;
  let { onOutput } = options;
  const output = { stdout: new Output(), stderr: new Output() };
  const pipes = (['stdout', 'stderr'] as const).map((stream) =>
    openPipe((chunk) => {
      output[stream].add(chunk);
      onOutput?.(stream, chunk);
    }),
  );
  const child = startShell(
    command,
    options,
    pipes.map((pipe) => pipe.writeEnd),
  );
  sacrificeFirst(child);

  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    killGroup(child);
  }, timeoutMs);
  signal.addEventListener('abort', () => killGroup(child));
  await once(child, 'exit').finally(() => clearTimeout(timer));

  await new Promise<unknown>((resolve) => {
    // The extra turn reads what is in the pipes, however late the timer fired.
    const linger = setTimeout(() => setImmediate(resolve), LINGER_MS);
    void Promise.all(pipes.map((pipe) => pipe.drained))
      .then(resolve)
      .then(() => clearTimeout(linger));
  });
  // A background process may print on, after the request has had its answer.
  onOutput = undefined;
  return { exitCode: child.exitCode, timedOut, stdout: output.stdout.text(), stderr: output.stderr.text() };
}

/** Closes the descriptors in `outputs`, whatever happens. */
function startShell(command: string, { stdin, env }: CommandOptions, outputs: number[]): ChildProcess {
  const stdio = [...outputs];
  try {
    stdio.unshift(openInput(stdin));
    const long = Buffer.byteLength(command) > ARGUMENT_BYTES;
    if (long) stdio.push(openInput(command));
    return spawn(SHELL, ['-c', long ? '. /dev/fd/3' : command], {
      cwd: WORKSPACE,
      env: { ...process.env, ...env },
      stdio,
      detached: true,
    });
  } finally {
    for (const fd of stdio) closeSync(fd);
  }
}
