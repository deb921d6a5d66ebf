import { readFileSync } from 'node:fs';
import { resourcePath } from '../../../paths.ts';
import type { ScriptedMessage, ScriptedTurn } from '../script.ts';

/** Yields turns, is handed what their calls printed, and returns `Result`. */
export type Steps<Result> = Generator<ScriptedTurn, Result, string[]>;

/** One agent's whole run, which ends with its last message. */
export type Role = Steps<string>;

type Call = NonNullable<ScriptedTurn['calls']>[number];

export const bash = (command: string): Call => ({ name: 'bash', args: { command } });
export const read = (path: string): Call => ({ name: 'read', args: { path } });
export const write = (path: string, content: string): Call => ({ name: 'write', args: { path, content } });

/** Plays `role` from the last user message through the results so far, so nothing is kept between requests. */
export function nextTurn(role: Role, messages: ScriptedMessage[]): ScriptedTurn {
  const results: string[][] = [];
  for (const message of messages.slice(messages.findLastIndex((each) => each.role === 'user') + 1)) {
    if (message.role === 'assistant') results.push([]);
    else results.at(-1)?.push(message.content);
  }
  let step = role.next();
  for (const outputs of results) if (!step.done) step = role.next(outputs);
  return step.done ? { text: step.value } : step.value;
}

export function demoResource(path: string): string {
  return readFileSync(resourcePath('demo', path), 'utf8');
}
