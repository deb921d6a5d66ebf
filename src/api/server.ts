import { BodyLimitPlugin, RPCHandler } from '@orpc/server/node';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { InputError, messageOf } from '../engine/errors.ts';
import { builtPath } from '../engine/paths.ts';
import type { Store } from '../engine/store/store.ts';
import { claimApiPort } from '../engine/study/egress/api-ports.ts';
import { hasToken, isLocal, SECURITY_HEADERS } from './guard.ts';
import { stopThreads } from './off-thread.ts';
import { router } from './router.ts';

/** A browser keeps the theme, layout and drafts by origin, so the same port is tried first each time. */
const USUAL_PORT = 47822;
const MAX_BODY_BYTES = 256 * 2 ** 20;

export interface Workbench {
  readonly origin: string;
  readonly token: string;
  /** The page's address. The token is in the fragment, which no request or Referer carries. */
  readonly url: string;
  close(): Promise<void>;
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${reason}\n`);
}

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? USUAL_PORT, '127.0.0.1'), 'listening');
  } catch (error) {
    if (port === undefined) return listen(server, 0);
    throw new InputError(`Cannot listen on port ${port}. Choose another with --port. (${messageOf(error)})`);
  }
}

/** Serves the page, and the API under /rpc, on loopback. */
export async function serve(store: Store, port?: number): Promise<Workbench> {
  const token = randomBytes(32).toString('base64url');
  const rpc = new RPCHandler(router, { plugins: [new BodyLimitPlugin({ maxBodySize: MAX_BODY_BYTES })] });
  // `dev` looks files up on request, so the API also starts where the page was not built.
  const files = sirv(builtPath('renderer'), {
    dev: true,
    setHeaders: (response, path) =>
      response.setHeader(
        'Cache-Control',
        path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-store',
      ),
  });

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '/' } = request;
    for (const [name, value] of SECURITY_HEADERS) response.setHeader(name, value);
    if (!isLocal(request)) {
      refuse(response, 403, 'Tackroom answers only its own page on this computer.');
      return;
    }

    if (!/^\/rpc($|[/?])/.test(url)) {
      // Every other address is a view, even one with a dot in it.
      if (!url.startsWith('/assets/')) request.url = '/';
      files(request, response, () => refuse(response, 404, 'No such file. Run `npm run build`.'));
      return;
    }

    if (!hasToken(request, token)) {
      refuse(response, 401, 'Open the address that `tackroom ui` printed.');
      return;
    }
    const { matched } = await rpc.handle(request, response, { prefix: '/rpc', context: { store } });
    if (!matched) refuse(response, 404, 'No such procedure.');
  }

  const server = createServer((request, response) => {
    answer(request, response).catch(() => response.destroy());
  });
  await listen(server, port);

  const { port: bound } = server.address() as AddressInfo;
  const releasePort = claimApiPort(store, bound);
  const origin = `http://127.0.0.1:${bound}`;
  return {
    origin,
    token,
    url: `${origin}/#token=${token}`,
    async close() {
      server.close();
      server.closeAllConnections();
      releasePort();
      await stopThreads(store);
    },
  };
}
