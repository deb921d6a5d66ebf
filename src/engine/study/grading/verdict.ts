import { z } from 'zod';
import { readValue } from '../../models/dialect/literal.ts';

export interface Verdict {
  passed: boolean;
  reasoning: string;
}

/** For a server that can hold a model to it. The reasoning comes first, so that the verdict follows from it. */
export const VERDICT_FORM = {
  type: 'object',
  properties: { reasoning: { type: 'string', maxLength: 1500 }, verdict: { enum: ['pass', 'fail'] } },
  required: ['reasoning', 'verdict'],
  additionalProperties: false,
};

const verdictSchema = z
  .object({
    reasoning: z.string().catch(''),
    verdict: z
      .string()
      .trim()
      .toLowerCase()
      .pipe(z.enum(['pass', 'fail'])),
  })
  .transform(({ reasoning, verdict }): Verdict => ({ passed: verdict === 'pass', reasoning }));

/** Null unless a reply holds a verdict, and no other that contradicts it, such as one quoted from the work. */
export function verdictIn(reply: string): Verdict | null {
  const values: unknown[] = [{ verdict: reply.replace(/^\W+|\W+$/g, '') }];
  for (let at = reply.indexOf('{'); at >= 0;) {
    const read = readValue(reply, at);
    values.push(read?.value);
    at = reply.indexOf('{', read?.end ?? at + 1);
  }
  const [first, ...others] = values.flatMap((value) => verdictSchema.safeParse(value).data ?? []);
  return first && others.every(({ passed }) => passed === first.passed) ? first : null;
}
