import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { InputError, OutageError } from '../engine/errors.ts';
import { builtPath } from '../engine/paths.ts';
import type { Store } from '../engine/store/store.ts';

export interface Call {
  module: string;
  /** Null only loads the module. */
  name: string | null;
  args: unknown[];
  replyTo: MessagePort;
}

type Request = Omit<Call, 'replyTo'>;

export type Reply = { value: unknown } | { error: { name: string; message: string; stack?: string } };

type OffThread<Module> = {
  [Name in keyof Module]: Module[Name] extends (store: Store, ...args: infer Args) => infer Result
    ? (store: Store, ...args: Args) => Promise<Awaited<Result>>
    : never;
};

interface Thread {
  readonly worker: Worker;
  /** Aborts, with the cause, when the worker dies. */
  readonly death: AbortSignal;
  /** Its calls have a time limit, so it may be stopped at any moment. */
  readonly expendable: boolean;
  calls: number;
  /** Until its modules are loaded, which takes longer than most calls do. */
  starting: boolean;
}

interface Pool {
  readonly threads: Set<Thread>;
  /** Those that have been called, which a new thread loads before it takes a call. */
  readonly modules: Set<string>;
  /** Calls that wait for any other to end. */
  readonly waiting: (() => void)[];
}

/** For work on untrusted bytes, which nothing but the end of its thread can stop. */
interface TimeLimit {
  seconds: number;
  /** What the user is told when it passes. */
  message: string;
}

/** At least three, so that a study's totals and a long import leave one free for the next step or search. */
const MAX_THREADS = Math.max(3, Math.min(4, availableParallelism() - 1));

const pools = new WeakMap<Store, Pool>();

function poolOf(store: Store): Pool {
  const pool = pools.get(store) ?? { threads: new Set(), modules: new Set(), waiting: [] };
  pools.set(store, pool);
  return pool;
}

async function startThread(store: Store, modules: Iterable<string>, expendable: boolean): Promise<Thread> {
  const pool = poolOf(store);
  const worker = new Worker(builtPath('api-worker.js'), { workerData: store.dir });
  const death = new AbortController();
  const thread = { worker, death: death.signal, expendable, calls: 0, starting: true };
  const die = (cause: unknown): void => {
    pool.threads.delete(thread);
    death.abort(cause);
  };
  worker.on('error', die).on('exit', () => die(new Error('A background thread stopped. Try again.')));
  worker.unref();
  pool.threads.add(thread);
  // A module that cannot be loaded says so when it is called.
  for (const module of modules)
    await send(pool, thread, { module, name: null, args: [] }).catch(() => undefined);
  thread.starting = false;
  wake(pool);
  return thread;
}

function wake({ waiting }: Pool): void {
  for (const resume of waiting.splice(0)) resume();
}

/** An error that has crossed between threads, in its own class again. */
export function revived({ name, message, stack }: Extract<Reply, { error: unknown }>['error']): Error {
  if (name === 'InputError') return new InputError(message);
  if (name === 'OutageError') return new OutageError(message);
  return Object.assign(new Error(message), { stack });
}

async function send(pool: Pool, thread: Thread, request: Request, limit?: TimeLimit): Promise<unknown> {
  const deadline = limit && AbortSignal.timeout(limit.seconds * 1000);
  const stop = (): void => void thread.worker.terminate();
  deadline?.addEventListener('abort', stop);
  const { port1, port2: replyTo } = new MessageChannel();
  thread.calls++;
  try {
    thread.worker.postMessage({ ...request, replyTo } satisfies Call, [replyTo]);
    const [reply] = (await once(port1, 'message', { signal: thread.death })) as [Reply];
    if ('value' in reply) return reply.value;
    throw revived(reply.error);
  } catch (error) {
    if (limit && deadline?.aborted) throw new InputError(limit.message);
    throw thread.death.aborted ? thread.death.reason : error;
  } finally {
    deadline?.removeEventListener('abort', stop);
    thread.calls--;
    port1.close();
    wake(pool);
  }
}

/** If every thread is busy it starts another, and takes whichever is free first. */
async function call(store: Store, request: Request, limit?: TimeLimit): Promise<unknown> {
  const pool = poolOf(store);
  const expendable = limit !== undefined;
  pool.modules.add(request.module);
  let started: Promise<Thread> | undefined;
  for (;;) {
    const alike = [...pool.threads].filter((thread) => thread.expendable === expendable);
    const ready = alike.filter(({ starting }) => !starting).sort((a, b) => a.calls - b.calls);
    const [idlest] = ready;
    if (idlest && (idlest.calls === 0 || ready.length >= MAX_THREADS))
      return send(pool, idlest, request, limit);
    if (ready.length === alike.length) {
      // Each call starts one at most, so a thread that dies at once is an error and not a loop.
      if (started) return send(pool, await started, request, limit);
      started = startThread(store, expendable ? [request.module] : pool.modules, expendable);
    }
    await new Promise<void>((resume) => pool.waiting.push(resume));
  }
}

/**
 * The functions of `work/<module>.ts`, run in a worker thread. Each takes the store first, and is handed
 * that thread's own connection. Other arguments and the result are copied by structured clone.
 */
export function offThread<Module>(module: string, limit?: TimeLimit): OffThread<Module> {
  return new Proxy({} as OffThread<Module>, {
    get:
      (_, name: string) =>
      (store: Store, ...args: unknown[]) =>
        call(store, { module, name, args }, limit),
  });
}

/** Starts a thread ahead of need, so that the first call does not wait for it. */
export function warmThreads(store: Store): void {
  void startThread(store, ['studies'], false);
}

export async function stopThreads(store: Store): Promise<void> {
  await Promise.all(Array.from(poolOf(store).threads, ({ worker }) => worker.terminate()));
}
