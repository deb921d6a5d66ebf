import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/fetch';
import { createTanstackQueryUtils } from '@orpc/tanstack-query';
import { MutationCache, QueryClient } from '@tanstack/react-query';
import type { Client } from '../../api/router.ts';
import { toast } from './toast.ts';
import { currentToken } from './token.ts';

export type { Inputs, Outputs } from '../../api/router.ts';

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: { live?: boolean; restMs?: number };
    mutationMeta: { inlineError?: boolean };
  }
}

/** `meta: live` refetches a query whenever the database changes. */
export const live = { live: true };

/** `meta: paced` is live too, but refetches about twice a second at most. It is for what costs more to read. */
export const paced = { live: true, restMs: 450 };

/** `meta: inlineError` says that the view shows this mutation's error itself. Otherwise it is toasted. */
export const inlineError = { inlineError: true };

/** Plain calls: `await client.system.info()`. */
export const client: Client = createORPCClient(
  new RPCLink({
    url: `${location.origin}/rpc`,
    headers: () => ({ Authorization: `Bearer ${currentToken() ?? ''}` }),
    fetch: (request, init) =>
      fetch(request, init).catch((cause: unknown) => {
        throw request.signal.aborted ? cause : new Error('The engine is not answering.', { cause });
      }),
  }),
);

/** Options for TanStack Query: `useQuery(api.system.info.queryOptions())`. */
export const api = createTanstackQueryUtils(client);

export const queryClient = new QueryClient({
  // The engine is on this computer: it needs no network, and an error from it will not pass by waiting.
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
  mutationCache: new MutationCache({
    onError(error, _input, _context, mutation) {
      if (!mutation.meta?.inlineError) toast.error(error);
    },
  }),
});
