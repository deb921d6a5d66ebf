import type { IFileSystem } from 'just-bash';
import { posix } from 'node:path';
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import { messageOf } from '../../engine/errors.ts';
import { WORKSPACE } from '../../engine/sandbox/sandbox.ts';
import type { Script, ScriptAnswer, ScriptEvents } from '../machine.ts';
import { ENVIRONMENT, execIn } from './shell.ts';

/** The thread posts a system call on `port`, then sleeps on `answered` until the outcome is there. */
export interface SystemLink {
  port: MessagePort;
  answered: Int32Array;
}

export type SystemCalls = ReturnType<typeof systemCalls>;

export type SystemOutcome = { value: unknown } | { error: string };

/** All that a script can do beyond computing. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the type is derived from it
function systemCalls(fs: IFileSystem, signal: AbortSignal) {
  const at = (...paths: string[]): string => posix.resolve(WORKSPACE, ...paths);
  return {
    environment: () => ({ ...ENVIRONMENT, PWD: WORKSPACE }),
    sleep: (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms)),
    exec: (command: string, input: string, timeoutMs: number) =>
      execIn(fs, command, { stdin: Buffer.from(input), timeoutMs, signal }),

    resolve: at,
    relative: (from: string, to: string) => posix.relative(at(from), at(to)),
    join: (...paths: string[]) => posix.join(...paths),
    parse: (path: string) => posix.parse(path),
    dirname: (path: string) => posix.dirname(path),
    basename: (path: string, suffix = '') => posix.basename(path, suffix),

    exists: (path: string) => fs.exists(at(path)),
    stat: (path: string) => fs.stat(at(path)),
    lstat: (path: string) => fs.lstat(at(path)),
    list: (path: string) => fs.readdir(at(path)),
    read: async (path: string, encoding: BufferEncoding) =>
      Buffer.from(await fs.readFileBuffer(at(path))).toString(encoding),
    write: (path: string, text: string) => fs.writeFile(at(path), text),
    append: (path: string, text: string) => fs.appendFile(at(path), text),
    mkdir: (path: string, recursive: boolean) => fs.mkdir(at(path), { recursive }),
    remove: (path: string, recursive: boolean, force: boolean) => fs.rm(at(path), { recursive, force }),
    copy: (from: string, to: string) => fs.cp(at(from), at(to)),
    move: (from: string, to: string) => fs.mv(at(from), at(to)),
  };
}

/** QuickJS runs in a thread, so that it can wait for the shell, which is asynchronous, and can be stopped. */
export function startScript(fs: IFileSystem, events: ScriptEvents): Script {
  const killed = new AbortController();
  const calls = new Map(Object.entries(systemCalls(fs, killed.signal)));
  const { port1: port, port2 } = new MessageChannel();
  const link: SystemLink = { port: port2, answered: new Int32Array(new SharedArrayBuffer(4)) };

  async function perform(json: string): Promise<SystemOutcome> {
    try {
      const [name, ...args] = JSON.parse(json) as [string, ...unknown[]];
      const call = calls.get(name);
      if (!call) throw new Error(`There is no system call "${name}".`);
      return { value: (await Reflect.apply(call, undefined, args)) as unknown };
    } catch (error) {
      return { error: messageOf(error) };
    }
  }
  port.on('message', (json: string) => {
    void perform(json).then((outcome) => {
      port.postMessage(JSON.stringify(outcome));
      Atomics.store(link.answered, 0, 1);
      Atomics.notify(link.answered, 0);
    });
  });

  const thread = new Worker(new URL('script-thread.js', import.meta.url), {
    workerData: link,
    transferList: [port2],
  });
  thread.on('message', (answer: ScriptAnswer) => events.answered(answer));
  thread.on('error', (error) => events.died(messageOf(error)));
  return {
    send: (text) => thread.postMessage(text),
    kill() {
      killed.abort();
      void thread.terminate();
    },
  };
}
