import type { Sign } from './chat.ts';

/** Of any one silence. A longer one may be a stall of the server's, which must not use up an agent's time. */
const CHARGED_SILENCE_MS = 60_000;

/** Prefill on a laptop can be silent for far longer than the five minutes that HTTP clients allow. */
export const SILENCE_LIMIT_MS = 60 * 60_000;

/** The time of one request that is charged to its agent. */
export class Stopwatch {
  #charged = 0;
  #heardAt = performance.now();
  readonly #silence = new AbortController();
  // The connection's own limit is not enough: a proxy may send pings on behalf of a server that is dead.
  readonly #timer = setTimeout(
    () => this.#silence.abort(new DOMException('it was silent for an hour', 'TimeoutError')),
    SILENCE_LIMIT_MS,
  );

  /** Aborts when the model has given no sign for too long. */
  readonly signal = this.#silence.signal;

  get ms(): number {
    return this.#charged + Math.min(performance.now() - this.#heardAt, CHARGED_SILENCE_MS);
  }

  see({ phase }: Sign): void {
    this.#charged = phase === 'loading' ? 0 : this.ms;
    this.#heardAt = performance.now();
    this.#timer.refresh();
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}
