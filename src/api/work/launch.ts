// The far end of runner.ts.
import type { MessagePort } from 'node:worker_threads';
import type { Store } from '../../engine/store/store.ts';
import type { OwnedStudy } from '../../engine/study/ownership.ts';
import { runStudy } from '../../engine/study/run.ts';

/** Names a function of this folder that creates or reopens a study. */
export interface Opener {
  module: string;
  name: string;
  request: unknown;
}

export type LaunchEvent = { notice: string } | { started: string };

type Open = (store: Store, request: unknown, onNotice: (line: string) => void) => Promise<OwnedStudy>;

/** Returns when the study has ended. Any message on the port interrupts it. */
export async function launch(
  store: Store,
  { module, name, request }: Opener,
  port: MessagePort,
): Promise<void> {
  const tell = (event: LaunchEvent): void => port.postMessage(event);
  const onNotice = (notice: string): void => tell({ notice });
  const stop = new AbortController();
  port.once('message', () => stop.abort(new Error('Tackroom was closed while it ran.')));

  const open = ((await import(`../work/${module}.ts`)) as Record<string, Open>)[name];
  if (!open) throw new Error(`work/${module}.ts exports no ${name}.`);
  const owned = await open(store, request, onNotice);
  tell({ started: owned.id });
  await runStudy(store, owned, { signal: stop.signal, onNotice });
}
