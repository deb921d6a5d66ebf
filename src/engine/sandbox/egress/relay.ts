import {
  type IncomingHttpHeaders,
  type IncomingMessage,
  request as send,
  type ServerResponse,
} from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { splice } from '../../../guest/tunnels.ts';
import { type Opening, readOpening } from './client-hello.ts';
import { isAddress, normalHost } from './hosts.pure.ts';

const HOP_BY_HOP = /^(?:connection|keep-alive|proxy-.*|te|trailer|upgrade|expect)$/;

const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));

/** Passes on one plain HTTP request. A redirect goes back to the client, whose next request is judged anew. */
export async function forward(
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  upstream: Socket,
): Promise<void> {
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = send({
      createConnection: () => upstream,
      method: request.method,
      path: url.pathname + url.search,
      // The Host that the client wrote could name another site on the same server.
      headers: { ...endToEnd(request.headers), host: url.host },
    });
    outgoing.on('response', resolve).on('error', reject);
    outgoing.on('close', () => reject(new Error('the host did not answer')));
    response.on('close', () => outgoing.destroy());
    request.pipe(outgoing);
  });
  const { 'transfer-encoding': encoding, ...headers } = endToEnd(answer.headers);
  await pipeline(answer, response.writeHead(answer.statusCode ?? 502, headers));
}

/**
 * Joins the client to the host, unless it starts a TLS handshake for another. The host is heard from the
 * start, since in some protocols it speaks first.
 */
export function tunnel(client: Duplex, upstream: Socket, host: string): Promise<'ended' | 'sni'> {
  return new Promise((resolve) => {
    let held = Buffer.alloc(0);

    function inspect(chunk: Buffer): void {
      held = Buffer.concat([held, chunk]);
      const opening = readOpening(held);
      if (opening === 'incomplete') return;
      client.off('data', inspect).off('close', giveUp).off('end', passEnd);
      if (!fits(opening, host)) {
        resolve('sni');
        return;
      }
      upstream.write(held);
      splice(client, upstream);
    }
    const giveUp = (): void => void upstream.destroy();
    const passEnd = (): void => void upstream.end();

    splice(upstream, client);
    upstream.once('close', () => resolve('ended'));
    client.on('end', passEnd).on('close', giveUp).on('data', inspect);
  });
}

function fits(opening: Exclude<Opening, 'incomplete'>, host: string): boolean {
  if (typeof opening === 'string') return opening === 'not-tls';
  // A client sends no name to an address.
  if (opening.serverNames.length === 0) return isAddress(host);
  return opening.serverNames.every((name) => normalHost(name) === host);
}
