export type Role = 'base' | 'invariant' | 'domain' | 'composed';

/** A value for `data-tone`, which sets --tone, --tone-soft and --tone-line. */
export type Tone = Role | 'neutral' | 'failure' | 'success' | 'warning';

/** The role of a rollout or stage label such as base1, inv2, dom1, agg1 or c2. */
export function roleOf(label: string): Role | undefined {
  if (/^base(?![a-z])/.test(label)) return 'base';
  if (/^inv(ariant)?(?![a-z])/.test(label)) return 'invariant';
  if (/^dom(ain)?(?![a-z])/.test(label)) return 'domain';
  if (/^(agg|composed?|c(?=\d))(?![a-z])/.test(label)) return 'composed';
  return undefined;
}
