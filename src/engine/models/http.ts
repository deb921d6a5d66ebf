import { Agent, type Dispatcher, fetch, request } from 'undici';
import type { z } from 'zod';
import { InputError, messageOf, OutageError } from '../errors.ts';
import { GarbledError, OverflowError, RefusedError } from './chat.ts';
import { SILENCE_LIMIT_MS } from './stopwatch.ts';

const REPLY_LIMIT_BYTES = 256 * 1024 * 1024;

export interface Endpoint {
  /** The provider's name in the study file. */
  name: string;
  url: string;
  key?: { variable: string; value: string };
  /** In place of the key as a bearer token. */
  headers?: Record<string, string>;
}

/** The server wants a key, or another one. */
export class KeyError extends InputError {}

/** The server will not take a request. The fault may be the set-up's, or lie in what this one conversation holds. */
export class BadRequestError extends InputError {
  constructor(
    readonly said: string,
    remedy: string,
  ) {
    super(`${said}. ${remedy}`);
  }
}

/** Nothing listens at the address. */
export class UnreachableError extends OutageError {}

export interface Question {
  /** After the endpoint's url, or a whole address on the same server. */
  path: string;
  /** Makes it a POST. A buffer is JSON already. */
  body?: object;
  signal: AbortSignal;
}

/** Where a server that speaks OpenAI's protocol under `/v1` keeps its own. */
export function rootOf(url: string): string {
  return url.replace(/(\/v1|\/api)?\/*$/, '');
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

  /** For a library that makes the request itself, but must wait as patiently. */
  readonly fetch = ((url, init) =>
    fetch(url, {
      ...init,
      dispatcher: this.#agent,
    })) satisfies typeof fetch as unknown as typeof globalThis.fetch;

  /** The start of a successful answer. Pass whatever this or the reading throws to `sort`. */
  async open({ path, body: sent, signal }: Question): Promise<Body> {
    const { url, key, headers: auth = key && { authorization: `Bearer ${key.value}` } } = this.endpoint;
    const { statusCode, headers, body } = await request(
      URL.canParse(path) ? path : url.replace(/\/+$/, '') + path,
      {
        method: sent ? 'POST' : 'GET',
        headers: { 'content-type': 'application/json', ...auth },
        body: Buffer.isBuffer(sent) ? sent : sent && JSON.stringify(sent),
        signal,
        dispatcher: this.#agent,
      },
    );
    if (statusCode !== 200) throw this.failure(statusCode, await body.text(), String(headers['retry-after']));
    // Hanging up raises an error on the body, which nobody is then left to hear.
    return body.on('error', () => undefined);
  }

  /** Hands a successful answer to `read`, and hangs up on whatever that leaves unread. */
  async ask<T>(question: Question, read: (body: Body) => Promise<T>): Promise<T> {
    try {
      const body = await this.open(question);
      return await read(body).finally(() => body.destroy());
    } catch (error) {
      throw this.sort(error, question.signal);
    }
  }

  json<T>(question: Question, schema: z.ZodType<T>): Promise<T> {
    return this.ask(question, async (body) => schema.parse(await body.json()));
  }

  /** For what a server need not answer. */
  async jsonIfAny<T>(question: Question, schema: z.ZodType<T>): Promise<T | undefined> {
    try {
      return await this.json(question, schema);
    } catch (error) {
      if (error instanceof UnreachableError || !isSorted(error)) throw error;
      return undefined;
    }
  }

  /** What to throw for anything that went wrong in a request. */
  sort(error: unknown, signal: AbortSignal): unknown {
    if (signal.aborted && !isTimeout(signal.reason)) return signal.reason;
    if (isSorted(error)) return error;
    const why = this.#quote(messageOf(rootCause(error)));
    if (/ECONNREFUSED|ENOTFOUND/.test(why))
      return new UnreachableError(`${this.#who} cannot be reached: ${why}`);
    return new OutageError(`${this.#who} did not answer properly: ${why}`);
  }

  failure(status: number, body: string, retryAfter = ''): Error {
    const said = `${this.#who} answered ${status}: ${this.#quote(body)}`;
    const { key } = this.endpoint;
    if (status === 401 || status === 403 || (status === 400 && BAD_KEY.test(body))) {
      const remedy = key
        ? `Check the key in ${key.variable}.`
        : 'Name the variable that holds its key in keyEnv.';
      return new KeyError(`${said}. ${remedy}`);
    }
    const outage = new OutageError(said, { retryAfterMs: delayIn(retryAfter) });
    // Whatever else these say, such as that a smaller context might help, the fault is not this conversation's.
    if (status > 500 || status === 408 || status === 429 || CRASH.test(body)) return outage;
    if (status === 413 || OVERFLOW.test(body)) return new OverflowError(said);
    if (status === 500 && GARBLED.test(body)) return new GarbledError(said);
    if (status === 400 && FILTERED.test(body)) return new RefusedError(said);
    if (TEMPLATE.test(body)) {
      return new BadRequestError(
        said,
        "The model's template cannot take this. Give its provider tools: prompted and roles: folded.",
      );
    }
    if (status === 500) return outage;
    const remedy = "Check the model's name and the provider's url.";
    return status === 400 || status === 422
      ? new BadRequestError(said, remedy)
      : new InputError(`${said}. ${remedy}`);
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

const OVERFLOW =
  /context[ _](length|size|window|limit)|(prompt|input) is too long|too many tokens|input token count.*exceeds/i;
/** The last is llama.cpp's, when its slots together have filled the memory that they share. */
const CRASH = /out of memory|failed to allocate|context size has been exceeded/i;
const FILTERED = /content_filter|content_policy_violation|invalid_prompt/;
/** Google answers a wrong key with 400. */
const BAD_KEY = /API[ _]key[ _](not valid|invalid|expired)/i;
const GARBLED = /(error parsing|failed to parse) (tool call|input)/i;
const TEMPLATE = /roles must alternate|does not support tools|jinja|instruction is not enabled/i;

function isSorted(error: unknown): boolean {
  return [InputError, OutageError, RefusedError].some((known) => error instanceof known);
}

export function rootCause(error: unknown): unknown {
  const inner: unknown =
    error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? rootCause(inner) : error;
}

/** Retry-After holds seconds or a date. */
function delayIn(retryAfter: string): number | undefined {
  const ms = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return ms >= 0 ? ms : undefined;
}

function isTimeout(reason: unknown): boolean {
  return reason instanceof DOMException && reason.name === 'TimeoutError';
}
