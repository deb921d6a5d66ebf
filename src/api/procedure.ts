import { ORPCError, os, ValidationError } from '@orpc/server';
import { z } from 'zod';
import { InputError, messageOf, OutageError } from '../engine/errors.ts';
import type { Store } from '../engine/store/store.ts';
import { flattenIssue, phraseIssue } from '../engine/yaml/issues.ts';

export interface Context {
  readonly store: Store;
}

/** A schema's own message is a sentence. Any other finding completes one about its field. */
function inPlainWords(schema: z.ZodType, input: unknown): string {
  const { error } = schema.safeParse(input, {
    error: (issue) => phraseIssue(issue) ?? 'is not in the expected form',
  });
  const sentences = (error?.issues ?? []).flatMap(flattenIssue).map(({ path, message }) => {
    if (/^[A-Z]/.test(message)) return message;
    const field = path.findLast((key) => typeof key === 'string') ?? 'input';
    const words = field.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    return `The ${words} ${message}${/[.?]$/.test(message) ? '' : '.'}`;
  });
  return [...new Set(sentences)].join('\n');
}

function forThePage(error: unknown, schema: unknown): unknown {
  if (error instanceof InputError) return new ORPCError('BAD_REQUEST', { message: error.message });
  if (error instanceof OutageError) return new ORPCError('SERVICE_UNAVAILABLE', { message: error.message });
  if (error instanceof ORPCError) {
    if (!(error.cause instanceof ValidationError && schema instanceof z.ZodType)) return error;
    return new ORPCError('BAD_REQUEST', { message: inPlainWords(schema, error.cause.data) });
  }
  console.error(error);
  return new ORPCError('INTERNAL_SERVER_ERROR', { message: messageOf(error) });
}

/** Every procedure starts from this one, so that whatever it throws reaches the page with its message. */
export const procedure = os.$context<Context>().use(async ({ next, signal, procedure: called }) => {
  try {
    return await next();
  } catch (error) {
    throw signal?.aborted ? error : forThePage(error, called['~orpc'].inputSchema);
  }
});
