import type { Files } from '../../files.ts';
import type { Harness } from '../../harness/harness.pure.ts';
import type { SurfaceName } from '../../harness/surface.pure.ts';
import type { ToolCall, ToolDeclaration } from '../../models/chat.ts';
import type { Release } from './release.ts';

/** Tackroom's own files for one run, kept out of the working folder. */
export const RUN_FOLDER = '/tmp/.tackroom';

/** What the program is told the model is called. Both change their prompts and tools for names they know. */
export const MODEL_NAME = 'local';

export interface Setting {
  harness: Harness;
  /** The gateway's address inside the sandbox. */
  url: string;
  /** In tokens. */
  context: number;
  maxOutput: number;
}

export interface Launch {
  /** Written over the harness's project files. */
  files: Files;
  /** It reads the task from stdin. */
  command: string;
  env: Record<string, string>;
}

/** What a call is after, as far as that bears on the harness. */
export interface Intent {
  runs?: unknown;
  reads?: unknown;
  skill?: unknown;
  delegates?: { agent: unknown; prompt: unknown };
}

/** All that is particular to one agent program. */
export interface Driver {
  name: SurfaceName;
  release: Release;
  launch(setting: Setting): Launch;
  /** The request headers that name a conversation, and the one that started it. */
  headers: { thread: string; parent: string };
  /** How the first request lists a component that has loaded. */
  listing: Record<'skill' | 'subagent', (name: string) => string>;
  intentOf(tool: string, args: Record<string, unknown>): Intent;
  /** Matches, in a tool's output, an id that the program draws at random and the model may need again. */
  handle: RegExp;
  /** A tool's output, less what differs between two runs of the same call. */
  steady?(output: string): string;
  /** For a program whose journal does not tell. */
  failed?(output: string): boolean;
  /** A tool that the program's prompt demands and the program lacks, as a call to one that it has. */
  supplement?: { declaration: ToolDeclaration; through: string; carry(args: string): ToolCall['args'] };
}
