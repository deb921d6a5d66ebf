import type { RefineRequest } from '../../engine/study/refine/request.pure.ts';

type Texts =
  | 'source'
  | 'prompt'
  | 'checks'
  | 'protect'
  | 'unprotect'
  | 'include'
  | 'setup'
  | 'setupAllow'
  | 'config'
  | 'mode'
  | 'model'
  | 'executor'
  | 'image'
  | 'harness';

/** The form as it is typed. A list is one item a line, and what is empty is unset. */
export type Draft = Record<Texts, string> & Pick<RefineRequest, 'k' | 'tokens' | 'usd'>;

export function draftOf(request: Partial<RefineRequest> = {}): Draft {
  const { checks = [], protect = [], unprotect = [], include = [], setupAllow = [], ...rest } = request;
  return {
    ...{
      source: '',
      prompt: '',
      setup: '',
      config: '',
      mode: '',
      model: '',
      executor: '',
      image: '',
      harness: '',
    },
    ...rest,
    checks: checks.join('\n'),
    protect: protect.join('\n'),
    unprotect: unprotect.join('\n'),
    include: include.join('\n'),
    setupAllow: setupAllow.join(', '),
  };
}

export function requestOf(draft: Draft): RefineRequest {
  const items = (text: string, between: RegExp): string[] =>
    text.split(between).flatMap((item) => item.trim() || []);
  const given = (name: Texts): string | undefined => draft[name].trim() || undefined;
  return {
    ...draft,
    checks: items(draft.checks, /\n/),
    protect: items(draft.protect, /\n/),
    unprotect: items(draft.unprotect, /\n/),
    include: items(draft.include, /\n/),
    setupAllow: items(draft.setupAllow, /[\s,]/),
    setup: given('setup'),
    config: given('config'),
    mode: given('mode'),
    model: given('model'),
    executor: given('executor'),
    image: given('image'),
    harness: given('harness'),
  };
}
