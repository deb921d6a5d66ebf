import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { InputError, OutageError } from '../engine/errors.ts';
import { builtPath } from '../engine/paths.ts';
import type { Store } from '../engine/store/store.ts';

export interface Call {
  module: string;
  name: string;
  args: unknown[];
  replyTo: MessagePort;
}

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
}

/** For work on untrusted bytes, which nothing but the end of its thread can stop. */
interface TimeLimit {
  seconds: number;
  /** What the user is told when it passes. */
  message: string;
}

/** At least two, so that a long import does not hold up a search. */
const MAX_THREADS = Math.max(2, Math.min(4, availableParallelism() - 1));

const pools = new WeakMap<Store, Set<Thread>>();

function startThread(store: Store, pool: Set<Thread>, expendable: boolean): Thread {
  const worker = new Worker(builtPath('api-worker.js'), { workerData: store.dir });
  const death = new AbortController();
  const thread = { worker, death: death.signal, expendable, calls: 0 };
  const die = (cause: unknown): void => {
    pool.delete(thread);
    death.abort(cause);
  };
  worker.on('error', die).on('exit', () => die(new Error('A background thread stopped. Try again.')));
  worker.unref();
  pool.add(thread);
  return thread;
}

function idlestThread(store: Store, expendable = false): Thread {
  const pool = pools.get(store) ?? new Set();
  pools.set(store, pool);
  const alike = [...pool].filter((thread) => thread.expendable === expendable);
  const [idlest] = alike.sort((a, b) => a.calls - b.calls);
  const isFull = alike.length >= MAX_THREADS;
  return idlest && (idlest.calls === 0 || isFull) ? idlest : startThread(store, pool, expendable);
}

/** An error that has crossed between threads, in its own class again. */
export function revived({ name, message, stack }: Extract<Reply, { error: unknown }>['error']): Error {
  if (name === 'InputError') return new InputError(message);
  if (name === 'OutageError') return new OutageError(message);
  return Object.assign(new Error(message), { stack });
}

async function call(store: Store, request: Omit<Call, 'replyTo'>, limit?: TimeLimit): Promise<unknown> {
  const thread = idlestThread(store, limit !== undefined);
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
  idlestThread(store);
}

export async function stopThreads(store: Store): Promise<void> {
  await Promise.all(Array.from(pools.get(store) ?? [], ({ worker }) => worker.terminate()));
}
