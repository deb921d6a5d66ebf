import { z } from 'zod';
import { reviewOutcome, REVIEWS } from '../../engine/study/reviews.ts';
import { offThread } from '../off-thread.ts';
import { procedure } from '../procedure.ts';
import type * as ReportWork from '../work/report.ts';

const work = offThread<typeof ReportWork>('report');

const request = z.object({
  id: z.string(),
  options: z
    .object({ against: z.string(), tokens: z.number().positive(), usd: z.number().positive() })
    .partial(),
});

export const report = {
  page: procedure
    .input(request)
    .handler(({ context, input }) => work.page(context.store, input.id, input.options)),

  file: procedure
    .input(request.extend({ format: z.enum(['html', 'markdown', 'csv', 'json']) }))
    .handler(({ context, input }) => work.file(context.store, input.id, input.options, input.format)),

  review: procedure
    .input(z.object({ run: z.int(), review: z.enum(REVIEWS).nullable() }))
    .handler(({ context, input }) => reviewOutcome(context.store, input.run, input.review)),
};
