import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { WORKSPACE } from '../../engine/sandbox/sandbox.ts';
import type { Script, ScriptAnswer, ScriptEvents } from '../machine.ts';
import { scriptRunner } from '../script.ts';
import { killGroup, sacrificeFirst } from './processes.ts';

/** A second copy of guest, with a channel to this one. What it prints goes nowhere. */
export function startScript(guest: { node: string; source: string }, events: ScriptEvents): Script {
  const child = spawn(guest.node, ['--max-old-space-size=256', '-e', 'eval(process.env.TACKROOM_GUEST)'], {
    cwd: WORKSPACE,
    env: { ...process.env, TACKROOM_GUEST: guest.source },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    detached: true,
  });
  sacrificeFirst(child);
  child.on('message', (answer: ScriptAnswer) => events.answered(answer));
  child.on('error', (error) => events.died(error.message));
  child.on('exit', (code, signal) => events.died(signal ?? `exit code ${String(code)}`));
  return { send: (text) => child.send(text), kill: () => killGroup(child) };
}

/** The child's side. */
export function hostScript(): void {
  const run = scriptRunner(createRequire(`${WORKSPACE}/`));
  process.on('message', (text: string) => void run(text).then((answer) => process.send?.(answer)));
  // A promise that a script forgot does not end it, as in the embedded sandbox.
  process.on('unhandledRejection', () => {});
}
