import { formatSeconds } from '../figures.pure.ts';
import type { Sign } from './chat.ts';
import type { Profile } from './profile.pure.ts';

/** Of any one silence. A longer one may be a stall of the server's, which must not use up an agent's time. */
const CHARGED_SILENCE_MS = 60_000;

/** Prefill on a laptop can be silent for far longer than the five minutes that HTTP clients allow. */
export const SILENCE_LIMIT_MS = 60 * 60_000;

const LEAST_PATIENCE_MS = 5 * 60_000;
/** In tokens per second, for a model that was never timed: a laptop's CPU. */
const SLOW = { prefill: 50, generation: 20 };

/**
 * How long a server may be silent over a prompt of so many tokens. Prefill slows down with length, well below the
 * speed that preflight saw. Some servers also write a whole call, or all their reasoning, without a sign.
 */
export function patienceFor(tokens: number, { speed, maxOutput, reasoning }: Profile): number {
  const { prefill, generation } = speed ?? SLOW;
  const seconds = (5 * tokens) / prefill + (2 * (maxOutput ?? (reasoning ? 32_768 : 4096))) / generation;
  return LEAST_PATIENCE_MS + seconds * 1000;
}

/** The time of one request that is charged to its agent. */
export class Stopwatch {
  #charged = 0;
  #heardAt = performance.now();
  readonly #silence = new AbortController();
  readonly #timer: NodeJS.Timeout;

  /** Aborts when the model has given no sign for too long. */
  readonly signal = this.#silence.signal;

  /** `sharers` gives how many requests divide the server's time between them just now. */
  constructor(
    patienceMs: number,
    private readonly sharers = (): number => 1,
  ) {
    const ms = Math.min(patienceMs, SILENCE_LIMIT_MS);
    const why = (): Error =>
      new DOMException(`it was silent for ${formatSeconds(ms / 1000)}`, 'TimeoutError');
    // The connection's own limit is not enough: a proxy may send pings on behalf of a server that is dead.
    this.#timer = setTimeout(() => this.#silence.abort(why()), ms);
  }

  get ms(): number {
    return this.#charged + Math.min(performance.now() - this.#heardAt, CHARGED_SILENCE_MS) / this.sharers();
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
