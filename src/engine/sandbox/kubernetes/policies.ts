/* eslint-disable @typescript-eslint/no-unsafe-class-instance-assignment -- the client types plain data as classes */
import type { V1LabelSelector, V1NetworkPolicy } from '@kubernetes/client-node';
import { LABEL } from '../leftovers.ts';
import { ROLE_LABEL } from './pod-spec.ts';

const withRole = (role: string): V1LabelSelector => ({ matchLabels: { [ROLE_LABEL]: role } });

/** Every study in a namespace shares these, so they stay. */
export const POLICIES: V1NetworkPolicy[] = [
  {
    metadata: { name: 'tackroom-deny-all' },
    spec: { podSelector: withRole('sandbox'), policyTypes: ['Ingress', 'Egress'] },
  },
  // A canary lets sandboxes in, so that only their own policy can be what stops them.
  {
    metadata: { name: 'tackroom-canary' },
    spec: {
      podSelector: withRole('canary'),
      policyTypes: ['Ingress', 'Egress'],
      ingress: [{ _from: [{ podSelector: withRole('sandbox') }, { podSelector: withRole('canary') }] }],
      egress: [{ to: [{ podSelector: withRole('canary') }] }],
    },
  },
];

/** Policies add up, so one that lets every pod reach DNS or the internet opens a hole that no canary shows. */
export function opensSandboxes({ spec }: V1NetworkPolicy): boolean {
  return Boolean(spec?.egress?.length) && maySelectSandboxes(spec?.podSelector ?? {});
}

/** The values of our other labels differ from study to study, so any might match. */
function maySelectSandboxes({ matchLabels = {}, matchExpressions = [] }: V1LabelSelector): boolean {
  const equalities = Object.entries(matchLabels).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  return [...equalities, ...matchExpressions].every(({ key, operator, values = [] }) => {
    if (Object.values<string>(LABEL).includes(key)) return operator !== 'DoesNotExist';
    const met = key === ROLE_LABEL && (operator.includes('Exist') || values.includes('sandbox'));
    return operator === 'In' || operator === 'Exists' ? met : !met;
  });
}
