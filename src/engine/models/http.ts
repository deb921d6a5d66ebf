import { Agent, type Dispatcher, request } from 'undici';
import { InputError, messageOf, OutageError } from '../errors.ts';
import { RefusedError } from './chat.ts';

/** Prefill on a laptop can be silent for far longer than the five minutes that HTTP clients allow. */
const SILENCE_LIMIT_MS = 60 * 60_000;
const REPLY_LIMIT_BYTES = 256 * 1024 * 1024;

export interface Endpoint {
  /** The provider's name in the study file. */
  name: string;
  url: string;
  key?: { variable: string; value: string };
}

export type Body = Dispatcher.ResponseData['body'];

/** Talks to one model server, and sorts its failures into outages, mistakes and refusals. */
export class Server {
  readonly #agent = new Agent({
    headersTimeout: SILENCE_LIMIT_MS,
    bodyTimeout: SILENCE_LIMIT_MS,
    maxResponseSize: REPLY_LIMIT_BYTES,
  });

  constructor(readonly endpoint: Endpoint) {}

  /** Sends a GET, or a POST if there is a body, and hands a successful answer to `read`. */
  async ask<T>(
    { path, json, signal }: { path: string; json?: string; signal: AbortSignal },
    read: (body: Body, contentType: string) => Promise<T>,
  ): Promise<T> {
    const { url, key } = this.endpoint;
    try {
      const { statusCode, headers, body } = await request(url.replace(/\/+$/, '') + path, {
        method: json === undefined ? 'GET' : 'POST',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key.value}` }) },
        body: json,
        signal,
        dispatcher: this.#agent,
      });
      if (statusCode === 200) return await read(body, String(headers['content-type']));
      throw this.failure(statusCode, await body.text(), String(headers['retry-after']));
    } catch (error) {
      if (signal.aborted && !isTimeout(signal.reason)) throw signal.reason;
      if ([InputError, OutageError, RefusedError].some((known) => error instanceof known)) throw error;
      const cause = error instanceof AggregateError ? (error.errors[0] as unknown) : error;
      throw new OutageError(`${this.#who} did not answer properly: ${this.#quote(messageOf(cause))}`);
    }
  }

  failure(status: number, body: string, retryAfter = ''): Error {
    const said = `${this.#who} answered ${status}: ${this.#quote(body)}`;
    const { key } = this.endpoint;
    if (status === 401 || status === 403) {
      const remedy = key
        ? `Check the key in ${key.variable}.`
        : 'Name the variable that holds its key in keyEnv.';
      return new InputError(`${said}. ${remedy}`);
    }
    if (status === 413 || (status !== 429 && OVERFLOW.test(body))) return new RefusedError(said);
    if (status >= 500 || status === 408 || status === 429) {
      return new OutageError(said, { retryAfterMs: delayIn(retryAfter) });
    }
    return new InputError(`${said}. Check the provider's url (it usually ends in /v1) and the model's name.`);
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  get #who(): string {
    return `The model server "${this.endpoint.name}" at ${this.endpoint.url}`;
  }

  /** Servers echo keys in their errors, and errors are stored. */
  #quote(text: string): string {
    const { key } = this.endpoint;
    return (key ? text.replaceAll(key.value, '[key]') : text).replace(/\s+/g, ' ').trim().slice(0, 400);
  }
}

const OVERFLOW = /context[ _](length|size|window)|(prompt|input) is too long|too many tokens/i;

/** Retry-After holds seconds or a date. */
function delayIn(retryAfter: string): number | undefined {
  const ms = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return ms >= 0 ? ms : undefined;
}

function isTimeout(reason: unknown): boolean {
  return reason instanceof DOMException && reason.name === 'TimeoutError';
}
