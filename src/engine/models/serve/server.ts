import { createServer, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { z } from 'zod';
import { messageOf } from '../../errors.ts';
import { clip } from '../../text.pure.ts';
import type { ChatRequest } from '../chat.ts';
import { readCompletions } from './completions.ts';
import { readResponses } from './responses.ts';
import { type Exchange, ForbiddenError, type Said } from './wire.ts';

/** Of all the requests that one sandbox is sending at a time. A million tokens take about a tenth of it. */
const HELD_MIB = 48;

const READERS = new Map([
  ['/v1/chat/completions', readCompletions],
  ['/v1/responses', readResponses],
]);

export interface Host {
  /** The caller reads the message of whatever this throws. */
  answer(request: ChatRequest, headers: IncomingHttpHeaders): Promise<Said>;
  onForbidden(why: string): void;
}

/** The gateway as a program in a sandbox sees it. Hand the result each connection that comes from there. */
export function serveModel(host: Host): (connection: Duplex) => void {
  let held = 0;

  async function read(incoming: IncomingMessage): Promise<Exchange> {
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of incoming.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        chunks.push(chunk);
        held += chunk.length;
        if (held > HELD_MIB * 2 ** 20) throw new Error(`The gateway takes up to ${HELD_MIB} MiB at a time.`);
      }
    } finally {
      for (const { length } of chunks) held -= length;
    }
    const reader = incoming.method === 'POST' && READERS.get(incoming.url ?? '');
    if (!reader) throw new Error(`The gateway serves only POST ${[...READERS.keys()].join(' and ')}.`);
    return reader(JSON.parse(Buffer.concat(chunks).toString()));
  }

  async function answer(incoming: IncomingMessage): Promise<string> {
    const exchange = await read(incoming);
    return exchange.events(await host.answer(exchange.request, incoming.headers));
  }

  const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
    answer(incoming).then(
      (events) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events),
      (error: unknown) => {
        if (error instanceof ForbiddenError) host.onForbidden(error.message);
        const message = clip(error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error), 2000);
        // The one kind of error that neither program retries.
        response
          .writeHead(400, { 'content-type': 'application/json', connection: 'close' })
          .end(JSON.stringify({ error: { type: 'invalid_request_error', message } }));
      },
    );
  });
  return (connection) => void server.emit('connection', connection);
}
