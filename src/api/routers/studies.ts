import { z } from 'zod';
import { procedure } from '../procedure.ts';
import { noticesOf, startsStudies } from '../runner.ts';
import type * as StudyWork from '../work/studies.ts';

const start = startsStudies<typeof StudyWork>('studies');

const byId = z.object({ id: z.string() });
const draft = z.object({ text: z.string(), path: z.string() });
const limits = z.object({ tokens: z.int().min(1).optional(), usd: z.number().positive().optional() });

export const studies = {
  start: procedure.input(draft).handler(({ context, input }) => start.create(context.store, input)),

  demo: procedure.handler(({ context }) => start.demo(context.store, null)),

  resume: procedure
    .input(byId.extend({ limits: limits.optional() }))
    .handler(({ context, input }) => start.resume(context.store, input)),

  notices: procedure
    .input(z.object({ id: z.string().nullable() }))
    .handler(({ context, input }) => noticesOf(context.store, input.id)),
};
