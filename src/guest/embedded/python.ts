import { defineCommand, latin1FromBytes, type ExecResult, type ResolvedCommandContext } from 'just-bash';
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../engine/errors.ts';
import { LIMITS, MIB } from '../protocol.ts';
import { applyTree, readTree, type Tree } from './tree.ts';

export interface PythonJob {
  program: WebAssembly.Module;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  stdin: Uint8Array;
  tree: Tree;
}

export type PythonEvent =
  { stream: 'stdout' | 'stderr'; bytes: Uint8Array } | { exitCode: number; tree: Tree };

let program: WebAssembly.Module | undefined;
/** Threads whose Python has exited. Each run gets a new interpreter. */
const idleThreads: Worker[] = [];

/**
 * CPython as just-bash ships it, but started with its real command line. The library's own command pastes a
 * script into a wrapper, which alters multi-line strings and loses `__file__` and imports of siblings.
 */
export const pythonCommands = ['python3', 'python'].map((name) => defineCommand(name, runPython));

function compile(): WebAssembly.Module {
  // Optimising would take longer than most scripts run. Set at start, these would slow Node's own start.
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
  return new WebAssembly.Module(readFileSync(new URL('python.wasm', import.meta.url)));
}

/** Python works on a copy of the files, and what it changed is copied back when it exits. */
async function runPython(args: string[], context: ResolvedCommandContext): Promise<ExecResult> {
  const thread = idleThreads.pop() ?? new Worker(new URL('python-thread.js', import.meta.url));
  program ??= compile();
  const before = await readTree(context.fs);
  thread.postMessage({
    program,
    args,
    cwd: context.cwd,
    env: { ...context.exportedEnv },
    stdin: Buffer.from(latin1FromBytes(context.stdin), 'latin1'),
    tree: before,
  } satisfies PythonJob);

  const output = { stdout: [] as Uint8Array[], stderr: [] as Uint8Array[] };
  const { exitCode, tree } = await new Promise<{ exitCode: number; tree?: Tree }>((resolve) => {
    const fail = (reason: string): void => {
      output.stderr.push(Buffer.from(`python3: ${reason}\n`));
      resolve({ exitCode: 1 });
    };
    let printed = 0;
    thread.on('message', (event: PythonEvent) => {
      if ('exitCode' in event) {
        resolve(event);
        return;
      }
      printed += event.bytes.length;
      if (printed > LIMITS.fileBytes / 2) fail(`printed more than ${LIMITS.fileBytes / 2 / MIB} MiB`);
      else output[event.stream].push(event.bytes);
    });
    thread.on('error', (error) => fail(messageOf(error)));
    context.signal?.addEventListener('abort', () => resolve({ exitCode: 137 }));
    if (context.signal?.aborted) resolve({ exitCode: 137 });
  });
  thread.removeAllListeners('message');
  if (tree) idleThreads.push(thread.removeAllListeners('error'));
  else void thread.terminate();

  if (tree) await applyTree(context.fs, before, tree);
  const stdout = Buffer.concat(output.stdout);
  const stderr = Buffer.concat(output.stderr).toString();
  // The shell garbles bytes that are merged with stderr, so text goes as text.
  if (isUtf8(stdout)) return { exitCode, stdout: stdout.toString(), stderr };
  return { exitCode, stdout: stdout.toString('latin1'), stdoutKind: 'bytes', stderr };
}
