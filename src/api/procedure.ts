import { ORPCError, os, ValidationError } from '@orpc/server';
import { z } from 'zod';
import { InputError, messageOf, OutageError } from '../engine/errors.ts';
import type { Store } from '../engine/store/store.ts';

export interface Context {
  readonly store: Store;
}

function forThePage(error: unknown): unknown {
  if (error instanceof InputError) return new ORPCError('BAD_REQUEST', { message: error.message });
  if (error instanceof OutageError) return new ORPCError('SERVICE_UNAVAILABLE', { message: error.message });
  if (error instanceof ORPCError) {
    if (!(error.cause instanceof ValidationError)) return error;
    return new ORPCError('BAD_REQUEST', { message: z.prettifyError(error.cause) });
  }
  console.error(error);
  return new ORPCError('INTERNAL_SERVER_ERROR', { message: messageOf(error) });
}

/** Every procedure starts from this one, so that whatever it throws reaches the page with its message. */
export const procedure = os.$context<Context>().use(async ({ next, signal }) => {
  try {
    return await next();
  } catch (error) {
    throw signal?.aborted ? error : forThePage(error);
  }
});
