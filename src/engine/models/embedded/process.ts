import { type ChildProcess, fork } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { InputError, OutageError } from '../../errors.ts';
import { builtPath } from '../../paths.ts';
import { type ChatOptions, OverflowError, type Reply } from '../chat.ts';
import type { FromWorker, Launch, Loaded, Question, ToWorker } from './protocol.ts';

const FAULTS = { overflow: OverflowError, input: InputError, outage: OutageError };
/** A model that nobody uses stays loaded this long, so that a study finds it after its preflight. */
const IDLE_MS = 30_000;

type Wanted = Omit<Launch, 'scratch'>;

interface Pending {
  options: ChatOptions;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** By their files and contexts, so that the studies of one engine share a model's memory. */
const running = new Map<string, ModelProcess>();

/** The engine's end of the process in which one model runs. */
export class ModelProcess {
  /** Null until the model is in memory. */
  loaded: Loaded | null = null;
  readonly #key: string;
  readonly #child: ChildProcess;
  readonly #loading: Promise<void>;
  readonly #pending = new Map<number, Pending>();
  readonly #users = new Set<unknown>();
  #asked = 0;
  #idle: NodeJS.Timeout | undefined;

  /** The running process for this model, or else a new one. It stays until `user` releases it. */
  static acquire(wanted: Wanted, user: unknown): ModelProcess {
    const key = JSON.stringify([wanted.file, wanted.context]);
    const found = running.get(key) ?? new ModelProcess(key, wanted);
    found.#users.add(user);
    clearTimeout(found.#idle);
    found.#child.channel?.ref();
    return found;
  }

  private constructor(key: string, wanted: Wanted) {
    for (const other of running.values()) if (other.#users.size === 0) other.#end();
    this.#key = key;
    running.set(key, this);
    const scratch = mkdtempSync(join(tmpdir(), 'tackroom-model-'));
    this.#child = fork(builtPath('model-worker.js'), [JSON.stringify({ ...wanted, scratch })], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      // Ctrl+C is for the engine to act on.
      detached: process.platform !== 'win32',
    });
    this.#child.unref();

    this.#loading = new Promise((resolve, reject) => {
      const fail = (error: Error): void => {
        this.#end();
        reject(error);
        for (const pending of this.#pending.values()) pending.reject(error);
      };
      const died = (why: string): void => {
        rmSync(scratch, { recursive: true, force: true });
        fail(new OutageError(`The process that runs ${basename(wanted.file)} ended (${why}).`));
      };
      this.#child.on('error', ({ message }) => died(message));
      this.#child.on('exit', (code, signal) => died(signal ?? `exit code ${String(code)}`));
      this.#child.on('message', (message: FromWorker) => {
        if (message.kind === 'loaded') {
          this.loaded = message.loaded;
          resolve();
        } else if (message.kind === 'failure' && (message.id === undefined || message.fault === 'outage')) {
          // After an error in llama.cpp its state is not to be trusted, so the retry gets a new process.
          fail(new FAULTS[message.fault](message.message));
        } else this.#take(message);
      });
    });
  }

  ask(question: Question, options: ChatOptions): Promise<Reply> {
    const id = this.#asked++;
    const { signal } = options;
    const settled = new AbortController();
    return new Promise<Reply>((resolve, reject) => {
      signal.throwIfAborted();
      this.#pending.set(id, { options, resolve, reject });
      const abort = (): void => {
        this.#send({ kind: 'stop', id });
        reject(signal.reason as Error);
      };
      signal.addEventListener('abort', abort, { signal: settled.signal });
      if (!this.loaded) options.onSign?.({ phase: 'loading' });
      this.#loading.then(() => signal.aborted || this.#send({ kind: 'ask', id, question }), reject);
    }).finally(() => {
      settled.abort();
      this.#pending.delete(id);
    });
  }

  release(user: unknown): void {
    if (!this.#users.delete(user) || this.#users.size > 0) return;
    this.#child.channel?.unref();
    this.#idle = setTimeout(() => this.#end(), IDLE_MS).unref();
  }

  #take(message: Exclude<FromWorker, { kind: 'loaded' }>): void {
    const pending = this.#pending.get(message.id ?? -1);
    if (message.kind === 'reply') pending?.resolve(message.reply);
    else if (message.kind === 'failure') pending?.reject(new FAULTS[message.fault](message.message));
    else {
      pending?.options.onSign?.(message.sign);
      if (message.sign.phase === 'generating' && pending?.options.isLate?.())
        this.#send({ kind: 'stop', id: message.id });
    }
  }

  #send(message: ToWorker): void {
    if (this.#child.connected) this.#child.send(message);
  }

  #end(): void {
    if (running.get(this.#key) === this) running.delete(this.#key);
    if (this.#child.connected) this.#child.disconnect();
  }
}
