import { InputError } from '../errors.ts';
import { isSmall, type Profiles } from '../models/profile.pure.ts';

/**
 * Small models were once driven in another way, whose recorded replies mean nothing to today's loop and stages.
 * Going on with such a study would mix two methods in one score.
 */
export function requireSameMethod(prompts: ReadonlyMap<string, string>, profiles: Profiles = {}): void {
  if (prompts.has('agent/constrained/begin.md')) return;
  const [small] =
    Object.entries(profiles).find(([, each]) => each.tools === 'constrained' || isSmall(each)) ?? [];
  if (small === undefined) return;
  throw new InputError(
    `This study ran ${small} with the agent loop and stages that small models had in Tackroom 0.1.0. ` +
      'It can be read, graded and exported, but not resumed, rerun or forked. Start a new study from its file.',
  );
}
