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

const SAYS = { pass: /\bpass(es|ed)?\b/i, fail: /\bfail(s|ed)?\b|\bnot (meet|met|pass)/i };

/**
 * Null unless a reply holds a verdict, and nothing that contradicts it: neither another verdict nor the words around
 * it. In a longer reply, a verdict that stands in the `work` is a quotation.
 */
export function verdictIn(reply: string, work = ''): Verdict | null {
  const squeezed = (text: string): string => text.replace(/\s/g, '');
  const bare = verdictSchema.safeParse({ verdict: reply.replace(/^\W+|\W+$/g, '') }).data;
  if (bare) return bare;

  const found: { verdict: Verdict; text: string }[] = [];
  let [prose, end] = ['', 0];
  for (let at = reply.indexOf('{'); at >= 0;) {
    const read = readValue(reply, at);
    const verdict = verdictSchema.safeParse(read?.value).data;
    if (read && verdict) {
      found.push({ verdict, text: reply.slice(at, read.end) });
      [prose, end] = [prose + reply.slice(end, at), read.end];
    }
    at = reply.indexOf('{', read?.end ?? at + 1);
  }
  prose += reply.slice(end);

  const isAlone = found.length === 1 && !/\p{L}/u.test(prose.replace('```json', ''));
  const [first, ...others] = found
    .filter(({ text }) => isAlone || !squeezed(work).includes(squeezed(text)))
    .map(({ verdict }) => verdict);
  if (!first || others.some(({ passed }) => passed !== first.passed)) return null;
  // Reasoning may well come before the verdict, and weigh both sides. What follows it is the judge's last word.
  return SAYS[first.passed ? 'fail' : 'pass'].test(reply.slice(end)) ? null : first;
}
