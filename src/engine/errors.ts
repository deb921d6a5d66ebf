/** The user can mend this. The message names the cause and the remedy. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** A model server or a container engine failed. It is retried, and never counts as an agent's result. */
export class OutageError extends Error {
  override readonly name = 'OutageError';

  /** How long the failing service asked to be left alone, if it said. */
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: ErrorOptions & { retryAfterMs?: number } = {}) {
    super(message, options);
    this.retryAfterMs = options.retryAfterMs;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
