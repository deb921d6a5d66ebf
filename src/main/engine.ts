import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import type { Activity, EngineMessage } from '../api/activity.ts';
import { CLI } from './paths.ts';

const RESTART_MS = 300;
const STOP_GRACE_MS = 15_000;
/** An engine that dies this often, each time sooner than STEADY_MS, is not started again unasked. */
const MAX_QUICK_DEATHS = 3;
const STEADY_MS = 10_000;

interface Events {
  ready: [url: string];
  activity: [Activity];
  /** It keeps dying. This is the end of what it printed. */
  failed: [output: string];
}

/** `tackroom ui` as a child process, restarted when it dies. */
export class Engine extends EventEmitter<Events> {
  #child: ChildProcess | undefined;
  #restart: NodeJS.Timeout | undefined;

  start(dataDir: string | undefined, quickDeaths = 0): void {
    const args = [CLI, 'ui', '--no-open', ...(dataDir ? ['--data', dataDir] : [])];
    const child = spawn(process.execPath, args, {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      windowsHide: true,
    });
    const startedAt = Date.now();
    let output = '';
    this.#child = child;

    child.stderr?.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-2000)));
    child.on('error', (error) => (output += error.message));
    child.on('message', (message: EngineMessage) => {
      if (message.type === 'ready') this.emit('ready', message.url);
      else this.emit('activity', message.activity);
    });
    child.on('close', () => {
      if (this.#child !== child) return;
      this.#child = undefined;
      this.emit('activity', { running: [], ended: [] });
      const deaths = Date.now() - startedAt < STEADY_MS ? quickDeaths + 1 : 0;
      if (deaths >= MAX_QUICK_DEATHS) this.emit('failed', output.trim());
      else this.#restart = setTimeout(() => this.start(dataDir, deaths), RESTART_MS);
    });
  }

  /** Closing the channel lets the engine stop its studies in order, on Windows too, where a signal would not. */
  async stop(): Promise<void> {
    clearTimeout(this.#restart);
    const child = this.#child;
    this.#child = undefined;
    if (child?.exitCode !== null || child.signalCode !== null) return;
    const kill = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS);
    if (child.connected) child.disconnect();
    await once(child, 'exit');
    clearTimeout(kill);
    this.emit('activity', { running: [], ended: [] });
  }
}
