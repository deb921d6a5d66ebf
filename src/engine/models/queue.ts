import pLimit, { type LimitFunction } from 'p-limit';

interface Line {
  limit: LimitFunction;
  members: Set<Queue>;
}

/** By a server's address, so that studies in one process keep within its slots between them. */
const lines = new Map<unknown, Line>();

/** A place in the line for one server. The line lets through as many as its most modest member allows. */
export class Queue {
  readonly #line: Line;

  constructor(
    private readonly server: unknown,
    private readonly slots: number,
  ) {
    this.#line = lines.get(server) ?? { limit: pLimit(slots), members: new Set() };
    lines.set(server, this.#line);
    this.#line.members.add(this);
    this.#resize();
  }

  /** How many calls are with the server, this study's and others'. */
  get active(): number {
    return this.#line.limit.activeCount;
  }

  /** A call that is stopped while it waits ends at once, however long the one before it takes. */
  run<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      const leave = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', leave);
      const turn = this.#line.limit(() => {
        signal.removeEventListener('abort', leave);
        signal.throwIfAborted();
        return call();
      });
      turn.then(resolve, reject);
    });
  }

  leave(): void {
    this.#line.members.delete(this);
    if (this.#line.members.size > 0) this.#resize();
    else lines.delete(this.server);
  }

  #resize(): void {
    this.#line.limit.concurrency = Math.min(...Array.from(this.#line.members, ({ slots }) => slots));
  }
}
