// Studies started from the window share one thread of their own, so they hold up neither the API nor its pool.
import { MessageChannel, Worker } from 'node:worker_threads';
import { OutageError } from '../engine/errors.ts';
import { builtPath } from '../engine/paths.ts';
import type { Store } from '../engine/store/store.ts';
import type { OwnedStudy } from '../engine/study/ownership.ts';
import { announceChange } from './changes.ts';
import { type Call, type Reply, revived } from './off-thread.ts';
import type { LaunchEvent, Opener } from './work/launch.ts';

const NOTICES_KEPT = 200;

export interface Notice {
  at: number;
  text: string;
}

interface Launch {
  /** Null while its set-up is being checked. */
  study: string | null;
  notices: Notice[];
  stop(): void;
  ended: Promise<void>;
}

interface Runner {
  worker: Worker;
  launches: Set<Launch>;
}

type Starters<Module> = {
  [Name in keyof Module]: Module[Name] extends (
    store: Store,
    request: infer Request,
    onNotice: (line: string) => void,
  ) => OwnedStudy | Promise<OwnedStudy>
    ? (store: Store, request: Request) => Promise<string>
    : never;
};

const runners = new WeakMap<Store, Runner>();

function runnerOf(store: Store): Runner {
  const known = runners.get(store);
  if (known) return known;
  const worker = new Worker(builtPath('api-worker.js'), { workerData: store.dir });
  worker.on('error', console.error).on('exit', () => runners.delete(store));
  worker.unref();
  const runner = { worker, launches: new Set<Launch>() };
  runners.set(store, runner);
  return runner;
}

function launch(store: Store, opener: Opener): Promise<string> {
  const { worker, launches } = runnerOf(store);
  const { port1: port, port2 } = new MessageChannel();
  const entry: Launch = {
    study: null,
    notices: [],
    stop: () => port.postMessage('stop'),
    // The port also closes if the thread dies.
    ended: new Promise((resolve) => port.once('close', resolve)),
  };
  launches.add(entry);
  announceChange();
  worker.postMessage(
    { module: 'launch', name: 'launch', args: [opener, port2], replyTo: port2 } satisfies Call,
    [port2],
  );

  return new Promise((resolve, reject) => {
    port.on('message', (event: LaunchEvent | Reply) => {
      if ('notice' in event) {
        entry.notices = [...entry.notices.slice(1 - NOTICES_KEPT), { at: Date.now(), text: event.notice }];
      } else if ('started' in event) {
        resolve((entry.study = event.started));
      } else {
        if ('error' in event) reject(revived(event.error));
        port.close();
      }
      announceChange();
    });
    port.once('close', () => {
      launches.delete(entry);
      announceChange();
      reject(new OutageError('The thread that runs studies stopped. Try again.'));
    });
  });
}

/**
 * The functions of `work/<module>.ts` that take `(store, request, onNotice)` and return an `OwnedStudy`.
 * Calling one gives the study's id as soon as it exists, and the study runs on behind.
 */
export function startsStudies<Module>(module: string): Starters<Module> {
  return new Proxy({} as Starters<Module>, {
    get: (_, name: string) => (store: Store, request: unknown) => launch(store, { module, name, request }),
  });
}

const launchesOf = (store: Store): Launch[] => [...(runners.get(store)?.launches ?? [])];

export function isRunHere(store: Store, id: string): boolean {
  return launchesOf(store).some(({ study }) => study === id);
}

/** What a study that runs here has had to say, oldest first. For null, those that are still being set up. */
export function noticesOf(store: Store, id: string | null): Notice[] {
  return launchesOf(store).flatMap(({ study, notices }) => (study === id ? notices : []));
}

/** Stops the studies that this process runs, leaving them resumable. */
export async function stopRunner(store: Store): Promise<void> {
  // One that is still being set up has nothing to save, and may be minutes into building an image.
  const started = launchesOf(store).filter(({ study }) => study !== null);
  for (const each of started) each.stop();
  await Promise.all(started.map(({ ended }) => ended));
  await runners.get(store)?.worker.terminate();
}
