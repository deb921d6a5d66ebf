import { Bash, getCommandNames, type CommandName, type IFileSystem } from 'just-bash';
import { messageOf } from '../../engine/errors.ts';
import { WORKSPACE, type ExecResult } from '../../engine/sandbox/sandbox.ts';
import type { CommandOptions } from '../machine.ts';
import { Output } from '../output.ts';
import { pythonScripts } from './compatibility.ts';
import { grep } from './grep.ts';
import { pythonCommands } from './python.ts';

export const ENVIRONMENT = { HOME: '/tmp', LANG: 'C.UTF-8', PATH: '/usr/bin:/bin' };

/** These two need files of their own, which this process may not read. */
const LEFT_OUT = ['sqlite3', 'html-to-markdown'];
const commands = getCommandNames().filter((name): name is CommandName => !LEFT_OUT.includes(name));

/** Each command gets a new shell, as it does in a container. */
export async function execIn(fs: IFileSystem, command: string, options: CommandOptions): Promise<ExecResult> {
  const { stdin, timeoutMs } = options;
  const deadline = Date.now() + timeoutMs;
  const timeout = AbortSignal.timeout(timeoutMs);
  const shell = new Bash({
    fs,
    cwd: WORKSPACE,
    env: { ...ENVIRONMENT, ...options.env },
    commands,
    customCommands: [grep, ...pythonCommands],
    // It patches the globals of the whole process, and would break guest. The process is the boundary.
    defenseInDepth: false,
    executionLimits: {
      // A busy loop never lets the signal's timer fire, but it does check this.
      maxExecutionTimeMs: timeoutMs,
      maxExtensionCleanupTimeMs: 2000,
      maxCommandCount: 1e6,
      maxLoopIterations: 1e6,
      maxAwkIterations: 1e7,
      maxSedIterations: 1e7,
    },
  });
  shell.registerTransformPlugin(pythonScripts);
  const signal = AbortSignal.any([options.signal, timeout]);
  const result = await shell
    .exec(command, { stdin: stdin.toString(), signal, rawScript: true })
    // A redirection that fails, to a full disk say, is thrown.
    .catch((error: unknown) => ({ exitCode: 1, stdout: '', stderr: `bash: ${messageOf(error)}\n` }));

  for (const stream of ['stdout', 'stderr'] as const) {
    if (result[stream]) options.onOutput?.(stream, Buffer.from(limited(result[stream])));
  }
  const timedOut = result.exitCode !== 0 && (timeout.aborted || Date.now() >= deadline);
  return {
    exitCode: timedOut || options.signal.aborted ? null : result.exitCode,
    timedOut,
    stdout: limited(result.stdout),
    stderr: limited(result.stderr),
  };
}

function limited(text: string): string {
  const output = new Output();
  output.add(Buffer.from(text));
  return output.text();
}
