// Runs inside QuickJS before a worker's script, and gives it the globals that it would expect of Node.
import { WORKSPACE } from '../../../engine/sandbox/sandbox.ts';
import { scriptRunner } from '../../script.ts';
import { requireModule } from './modules.ts';
import { system } from './system.ts';

declare function __answer(kind: 'json' | 'error', text: string): void;

interface Timer {
  due: number;
  callback: () => void;
}

const run = scriptRunner(requireModule);
const timers = new Set<Timer>();
let answering = false;
const ignore = (): void => {};

Object.assign(globalThis, {
  console: { log: ignore, info: ignore, warn: ignore, error: ignore, debug: ignore },
  process: {
    cwd: () => WORKSPACE,
    env: system('environment'),
    platform: 'linux',
    stdout: { write: ignore },
    stderr: { write: ignore },
  },
  setTimeout(callback: () => void, ms = 0): Timer {
    const timer = { due: Date.now() + ms, callback };
    timers.add(timer);
    return timer;
  },
  clearTimeout: (timer: Timer) => timers.delete(timer),

  __receive(text: string): void {
    answering = true;
    void run(text).then((answer) => {
      answering = false;
      if ('json' in answer) __answer('json', answer.json);
      else __answer('error', answer.error);
    });
  },
  /** Timers fire only while a call waits. Returns whether one did. */
  __runTimer(): boolean {
    const [next] = [...timers].sort((a, b) => a.due - b.due);
    if (!answering || !next) return false;
    timers.delete(next);
    system('sleep', Math.max(0, next.due - Date.now()));
    next.callback();
    return true;
  },
});
