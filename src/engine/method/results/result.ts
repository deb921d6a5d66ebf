import type { Files } from '../../files.ts';
import type { Harness } from '../../harness/harness.pure.ts';
import type { Collected, Sandbox } from '../../sandbox/sandbox.ts';
import type { Store } from '../../store/store.ts';
import type { PinnedTask, RunningStudy } from '../task-run.ts';

/** One rollout's sandbox, and what it started from. */
export interface Site {
  study: RunningStudy;
  job: string;
  store: Store;
  sandbox: Sandbox;
  task: PinnedTask;
  harness: Harness;
}

export interface Delivery extends Collected {
  /** Why it could not be used as it is. The selector is then offered it only if no other final can be. */
  objection?: string;
  /** Kept for the grader alone. */
  state?: Files;
}

/** One answer to what a rollout delivers. */
export interface ResultKind {
  /** Called once the inputs are in place, before the harness is installed. */
  prepare(site: Site): Promise<void>;
  /** Called however the agent's run ended. No files means that nothing was delivered. */
  collect(site: Site): Promise<Delivery>;
}
