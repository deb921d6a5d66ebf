import TinyQueue from 'tinyqueue';

interface Waiting {
  priority: number;
  arrival: number;
  start(): void;
  refuse(reason: unknown): void;
}

interface Lane {
  free: number;
  waiting: TinyQueue<Waiting>;
}

const byUrgency = (a: Waiting, b: Waiting): number => b.priority - a.priority || a.arrival - b.arrival;

/**
 * Starts jobs, highest priority first. A job takes a sandbox slot and one of its provider's together, and
 * keeps both to its end: on a one-slot server each conversation then finds its prompt still in the cache.
 */
export class Scheduler {
  readonly #lanes: Map<string, Lane>;
  readonly #running = new Set<Promise<unknown>>();
  #arrivals = 0;
  #dispatching = false;
  #closed: { reason: unknown } | null = null;

  constructor(
    private readonly sandboxSlots: number,
    providerSlots: Iterable<readonly [string, number]>,
  ) {
    this.#lanes = new Map(
      Array.from(providerSlots, ([name, free]) => [name, { free, waiting: new TinyQueue([], byUrgency) }]),
    );
  }

  run<T>(provider: string, priority: number, job: () => Promise<T>): Promise<T> {
    return new Promise((resolve, refuse) => {
      if (this.#closed) throw this.#closed.reason;
      const lane = this.#lanes.get(provider);
      if (!lane) throw new Error(`No slots for the provider ${provider}`);
      const start = (): void => resolve(this.#occupy(lane, job));
      lane.waiting.push({ priority, arrival: this.#arrivals++, start, refuse });
      this.#dispatchSoon();
    });
  }

  /** Refuses every job that has not started, and waits for those that have. */
  async close(reason: unknown): Promise<void> {
    this.#closed ??= { reason };
    for (const { waiting } of this.#lanes.values()) {
      while (waiting.length) waiting.pop()?.refuse(this.#closed.reason);
    }
    await Promise.allSettled(this.#running);
  }

  #occupy<T>(lane: Lane, job: () => Promise<T>): Promise<T> {
    lane.free--;
    const running = job().finally(() => {
      lane.free++;
      this.#running.delete(running);
      this.#dispatchSoon();
    });
    this.#running.add(running);
    return running;
  }

  /** Deferred, so that the jobs which a finished one unblocks can compete for its slot. */
  #dispatchSoon(): void {
    if (this.#dispatching) return;
    this.#dispatching = true;
    setImmediate(() => {
      this.#dispatching = false;
      while (this.#running.size < this.sandboxSlots) {
        const next = this.#takeMostUrgent();
        if (!next) break;
        next.start();
      }
    });
  }

  #takeMostUrgent(): Waiting | undefined {
    let best: { head: Waiting; lane: Lane } | undefined;
    for (const lane of this.#lanes.values()) {
      const head = lane.free > 0 ? lane.waiting.peek() : undefined;
      if (head && (!best || byUrgency(head, best.head) < 0)) best = { head, lane };
    }
    return best?.lane.waiting.pop();
  }
}
