import { ORPCError } from '@orpc/client';
import type { Query } from '@tanstack/react-query';
import { client, queryClient } from './api.ts';
import { coalesce, sleep } from './coalesce.ts';
import { signal } from './signal.ts';
import { currentToken } from './token.ts';

const RETRY_MS = 500;

/** `refused`: an engine answers, but not to this page's token. */
export const connection = signal<'connected' | 'lost' | 'refused'>('connected');

const refresh = coalesce(async (query: Query) => {
  // A fetch that is under way may have read before the change.
  if (query.state.fetchStatus === 'fetching') await query.promise?.catch(() => undefined);
  await queryClient.invalidateQueries({ predicate: (other) => other === query }, { cancelRefetch: false });
  if (query.meta?.restMs) await sleep(query.meta.restMs);
});

async function follow(signal: AbortSignal): Promise<void> {
  const changes = await client.system.changes(undefined, { signal });
  if (connection.get() !== 'connected') void queryClient.invalidateQueries();
  connection.set('connected');
  while (!(await changes.next()).done) {
    for (const query of queryClient.getQueryCache().getAll()) {
      if (!query.meta?.live) continue;
      if (query.isActive()) void refresh(query);
      else query.invalidate();
    }
  }
}

async function followUntil(signal: AbortSignal): Promise<void> {
  let refusedToken: string | null | undefined;
  while (!signal.aborted) {
    const token = currentToken();
    if (token !== refusedToken) {
      await follow(signal).catch((error: unknown) => {
        const refused = error instanceof ORPCError && error.status === 401;
        if (refused) refusedToken = token;
        if (!signal.aborted) connection.set(refused ? 'refused' : 'lost');
      });
    }
    await sleep(RETRY_MS);
  }
}

/** A hidden page lets go of its stream, because a browser allows all its tabs six connections together. */
export function followChanges(): void {
  let stream: AbortController | undefined;
  const restart = (): void => {
    stream?.abort();
    stream = new AbortController();
    if (!document.hidden) void followUntil(stream.signal);
  };
  document.addEventListener('visibilitychange', restart);
  restart();
}
