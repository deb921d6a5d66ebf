import type { EventEmitter } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { LIMITS, LISTEN_HOST } from '../../../guest/protocol.ts';
import { messageOf } from '../../errors.ts';
import type { Sandbox } from '../sandbox.ts';
import type { Gate } from './gate.ts';
import { parseTarget, type Target } from './hosts.pure.ts';
import { forward, tunnel } from './relay.ts';
import { type ProxyOutcome, type ProxyRequest, type Refusal, REFUSALS } from './request.pure.ts';

/** Told of each request as it arrives. The function returned is told how it stands, once or more. */
export type ProxyLog = (request: ProxyRequest) => (outcome: ProxyOutcome) => void;

export const MAX_REQUESTS = 10_000;
const PORT = 47_801;
const LOGGED_CHARS = 500;
const SANDBOX_ITSELF = ['localhost', '127.0.0.1', '::1', '0.0.0.0'];

interface Exchange {
  request: ProxyRequest;
  /** Null if the request is malformed. */
  target: Target | null;
  /** Closes when the client has gone. */
  client: Duplex | ServerResponse;
  answer(status: number, text: string): void;
  relay(upstream: Socket, target: Target): Promise<unknown>;
}

/** The only way out of one sandbox: an HTTP proxy that listens nowhere, and is handed its connections. */
export class EgressProxy {
  readonly #gate: Gate;
  readonly #log: ProxyLog;
  readonly #server = createServer({ requireHostHeader: false });
  readonly #open = new Map<AbortController, Promise<void>>();
  #count = 0;

  constructor(gate: Gate, log: ProxyLog) {
    this.#gate = gate;
    this.#log = log;
    this.#server
      .on('request', (request, response) => this.#begin(plain(request, response)))
      .on('connect', (request, client: Duplex, head: Buffer) => this.#begin(tunnelled(request, client, head)))
      .on('clientError', (error: NodeJS.ErrnoException, client) => {
        if (client.writable && error.code?.startsWith('HPE_')) this.#begin(unreadable(client));
        else client.destroy();
      });
  }

  accept(connection: Duplex): void {
    this.#server.emit('connection', connection);
  }

  /** Serves a container, and points every program in it here. */
  async attach(sandbox: Sandbox): Promise<void> {
    const url = `http://${LISTEN_HOST}:${PORT}`;
    const direct = [LISTEN_HOST, ...SANDBOX_ITSELF.filter((host) => !this.#gate.allowsByName(host))].join(
      ',',
    );
    const settings = Object.entries({ http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: direct });
    await Promise.all([
      sandbox.listen((connection) => this.accept(connection), PORT),
      sandbox.setEnvironment({
        ...Object.fromEntries(settings),
        ...Object.fromEntries(settings.map(([name, value]) => [name.toUpperCase(), value])),
      }),
    ]);
  }

  /** Cuts what is still open. Once this resolves, the log is complete. */
  async close(): Promise<void> {
    for (const stop of this.#open.keys()) stop.abort();
    await Promise.all(this.#open.values());
  }

  #begin(exchange: Exchange): void {
    if (++this.#count > MAX_REQUESTS + 1) {
      exchange.answer(403, REFUSALS.limit);
      return;
    }
    const stop = new AbortController();
    stop.signal.addEventListener('abort', () => exchange.client.destroy());
    const served = this.#serve(exchange, stop)
      // What cannot be logged does not pass.
      .catch(() => stop.abort())
      .finally(() => this.#open.delete(stop));
    this.#open.set(stop, served);
  }

  async #serve(exchange: Exchange, stop: AbortController): Promise<void> {
    const { target } = exchange;
    const report = this.#log(exchange.request);
    const turnAway = (verdict: 'refused' | 'failed', reason: string): void => {
      report({ verdict, reason, address: null, sent: 0, received: 0 });
      exchange.answer(verdict === 'refused' ? 403 : 502, reason);
    };

    if (!target) {
      turnAway('refused', REFUSALS.malformed);
      return;
    }
    const upstream = this.#overLimit() ?? (await this.#reach(target, exchange.client, stop));
    if (typeof upstream === 'string') turnAway('refused', REFUSALS[upstream]);
    else if (upstream instanceof Error) turnAway('failed', upstream.message);
    else await carry(exchange, target, upstream, report).finally(() => upstream.destroy());
  }

  #overLimit(): Refusal | undefined {
    if (this.#count > MAX_REQUESTS) return 'limit';
    // One connection can queue any number of plain requests.
    return this.#open.size >= 2 * LIMITS.connections ? 'busy' : undefined;
  }

  #reach(target: Target, client: EventEmitter, stop: AbortController): Promise<Socket | Refusal | Error> {
    const { signal } = stop;
    const giveUp = (): void => stop.abort();
    client.once('close', giveUp);
    return new Promise<Socket | Refusal | Error>((resolve) => {
      // A look-up cannot be cancelled, and is not waited for.
      signal.addEventListener('abort', () => resolve(new Error('The sandbox gave up waiting.')));
      this.#gate.open(target, signal).then(resolve, (error: unknown) => {
        const cause = error instanceof Error && 'code' in error ? String(error.code) : messageOf(error);
        resolve(new Error(`The host could not be reached (${cause}).`));
      });
    }).finally(() => client.off('close', giveUp));
  }
}

async function carry(
  exchange: Exchange,
  target: Target,
  upstream: Socket,
  report: (outcome: ProxyOutcome) => void,
): Promise<void> {
  const allowed = { verdict: 'allowed', reason: null, address: upstream.remoteAddress ?? null } as const;
  upstream.on('error', () => {});
  // Before any byte passes, so that the proof outlives a crash.
  report({ ...allowed, sent: 0, received: 0 });

  const ending = await exchange.relay(upstream, target).catch(() => void exchange.client.destroy());
  if (ending === 'sni') exchange.client.destroy();
  report({
    ...allowed,
    ...(ending === 'sni' && { verdict: 'refused', reason: REFUSALS.sni }),
    sent: upstream.bytesWritten,
    received: upstream.bytesRead,
  });
}

const explained = (text: string): string => `Tackroom's egress proxy: ${text}\n`;

function plain(request: IncomingMessage, response: ServerResponse): Exchange {
  const { method = '', url: written = '' } = request;
  const url = /^http:/i.test(written) && URL.canParse(written) ? new URL(written) : null;
  const target = url && parseTarget(url.host, 80);
  const path = url && (url.pathname + url.search).slice(0, LOGGED_CHARS);
  return {
    request: { method, host: written.slice(0, LOGGED_CHARS), port: null, ...target, path },
    target,
    client: response,
    answer: (status, text) =>
      response.writeHead(status, { 'Content-Type': 'text/plain' }).end(explained(text)),
    relay: (upstream) => forward(request, response, new URL(written), upstream),
  };
}

function tunnelled({ url = '' }: IncomingMessage, client: Duplex, head: Buffer): Exchange {
  const target = parseTarget(url);
  if (head.length) client.unshift(head);
  return {
    ...unreadable(client),
    request: { method: 'CONNECT', host: url.slice(0, LOGGED_CHARS), port: null, ...target, path: null },
    target,
    relay(upstream, { host }) {
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      return tunnel(client, upstream, host);
    },
  };
}

function unreadable(client: Duplex): Exchange {
  client.on('error', () => {});
  return {
    request: { method: '', host: '', port: null, path: null },
    target: null,
    client,
    answer(status, text) {
      const head = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}\r\nConnection: close\r\n\r\n`;
      client.end(head + explained(text), () => client.destroy());
    },
    relay: () => Promise.resolve(),
  };
}
