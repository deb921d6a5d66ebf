import type { Harness } from '../harness/harness.pure.ts';
import type { SurfaceName } from '../harness/surface.pure.ts';
import type { Conversation } from '../models/gateway.ts';
import type { Profile } from '../models/profile.pure.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Recorder } from '../trajectory/recorder.ts';
import type { Allowance } from './allowance.ts';
import type { Release } from './programs/release.ts';
import type { Prompts } from './prompts.ts';

export const EXECUTOR_NAMES = ['builtin', 'opencode', 'codex'] as const;

export type ExecutorName = (typeof EXECUTOR_NAMES)[number];

/** One of a task's inputs, as it was when the sandbox opened. */
export interface InputFile {
  /** From the working folder. */
  path: string;
  size: number;
  read(): Uint8Array;
}

/** What an agent is given to work with, for one attempt. */
export interface Workplace {
  sandbox: Sandbox;
  inputs(): InputFile[];
  recorder: Recorder;
  allowance: Allowance;
  prompts: Prompts;
  signal: AbortSignal;
  /** Of the model that it converses with. */
  profile: Profile;
  /** A conversation with the model. The same name replays the same replies when the job is resumed. */
  converse(name: string): Conversation;
}

/** How an agent's run ended. An outage is not among these: it is thrown, and never recorded as a result. */
export interface Ending {
  how: 'finished' | 'turn-limit' | 'time-limit' | 'stuck' | 'failed';
  /** The agent's last words if it finished, and otherwise what went wrong. */
  text: string;
}

/** An agent program. The task's inputs are already in the sandbox; the executor installs the harness. */
export interface Executor {
  name: ExecutorName;
  surface: SurfaceName;
  /** For a program that runs inside the sandbox, what to install. */
  release?: Release;
  run(task: string, harness: Harness, workplace: Workplace): Promise<Ending>;
}
