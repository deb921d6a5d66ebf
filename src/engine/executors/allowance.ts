import type { Ending } from './executor.ts';

export interface Limits {
  turns: number;
  seconds: number;
}

/**
 * The turns and time of one attempt, shared with its subagents. Only time that a model or a tool spends
 * working is charged, so a queue costs nothing and a replayed reply costs what it did the first time.
 */
export class Allowance {
  #turns = 0;
  #ms = 0;

  constructor(private readonly limits: Limits) {}

  get msLeft(): number {
    return Math.max(0, this.limits.seconds * 1000 - this.#ms);
  }

  chargeTurn(ms: number): void {
    this.#turns++;
    this.charge(ms);
  }

  charge(ms: number): void {
    this.#ms += ms;
  }

  /** Why no further turn may start, if so. */
  spent(): Ending | null {
    const { turns, seconds } = this.limits;
    if (this.msLeft === 0) return { how: 'time-limit', text: `Stopped at the limit of ${seconds} seconds.` };
    if (this.#turns >= turns) return { how: 'turn-limit', text: `Stopped at the limit of ${turns} turns.` };
    return null;
  }
}
