import { z } from 'zod';

const text = z.string().trim().min(1, 'cannot be empty');

/** What a user asks of `refine`, from the command line or the window. */
export const refineSchema = z.object({
  source: z.string().min(1, 'cannot be empty'),
  prompt: text.max(100_000, 'is longer than 100,000 characters'),
  checks: z.array(text).default([]),
  protect: z.array(text).default([]),
  /** Tests, or files that a check names, which may change after all. */
  unprotect: z.array(text).default([]),
  /** Files to take, though they would be left out. */
  include: z.array(text).default([]),
  /** Installs dependencies, once. */
  setup: text.optional(),
  /** The hosts that it may reach. */
  setupAllow: z.array(text).default([]),
  /** A study file. The settings below override it. */
  config: text.optional(),
  k: z.number().optional(),
  mode: text.optional(),
  model: text.optional(),
  executor: text.optional(),
  image: text.optional(),
  /** A folder that holds the base harness. */
  harness: text.optional(),
  tokens: z.number().optional(),
  usd: z.number().optional(),
});

export type RefineRequest = z.infer<typeof refineSchema>;
