import { z } from 'zod';
import { offThread } from '../off-thread.ts';
import { procedure } from '../procedure.ts';
import type * as BundleWork from '../work/bundles.ts';

const work = offThread<typeof BundleWork>('bundles');

export const bundles = {
  export: procedure
    .input(z.object({ id: z.string(), inputs: z.boolean(), grading: z.boolean(), judgeCalls: z.boolean() }))
    .handler(({ context, input: { id, ...choices } }) => work.pack(context.store, id, choices)),

  import: procedure
    .input(z.object({ file: z.instanceof(Blob) }))
    .handler(({ context, input }) => work.unpack(context.store, input.file)),

  /** Gives the id of the real study that ships with Tackroom. */
  example: procedure.handler(({ context }) => work.example(context.store)),
};
