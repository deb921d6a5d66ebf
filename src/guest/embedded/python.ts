import { defineCommand, latin1FromBytes, type ExecResult, type ResolvedCommandContext } from 'just-bash';
import { readFileSync } from 'node:fs';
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
  { stream: 'stdout' | 'stderr'; bytes: Uint8Array } | { exitCode: number; tree: Tree | undefined };

let program: WebAssembly.Module | undefined;

/**
 * CPython as just-bash ships it, but started with its real command line. The library's own command pastes a
 * script into a wrapper, which alters multi-line strings and loses `__file__` and imports of siblings.
 */
export const pythonCommands = ['python3', 'python'].map((name) => defineCommand(name, runPython));

/** Python works on a copy of the files, and what it changed is copied back when it exits. */
async function runPython(args: string[], context: ResolvedCommandContext): Promise<ExecResult> {
  const thread = new Worker(new URL('python-thread.js', import.meta.url));
  program ??= new WebAssembly.Module(readFileSync(new URL('python.wasm', import.meta.url)));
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
  void thread.terminate();

  if (tree) await applyTree(context.fs, before, tree);
  return {
    exitCode,
    stdout: Buffer.concat(output.stdout).toString('latin1'),
    stdoutKind: 'bytes',
    stdoutEncoding: 'binary',
    stderr: Buffer.concat(output.stderr).toString(),
  };
}
