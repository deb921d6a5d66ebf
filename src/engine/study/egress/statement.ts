import { describePolicy } from '../../sandbox/egress/policy.pure.ts';
import type { Manifest } from '../manifest.ts';

/** What a study's rollouts ran in and could reach, and what that leaves open. */
export function statementOf({ sandbox, egress }: Pick<Manifest, 'sandbox' | 'egress'>): string[] {
  const image = 'imageId' in sandbox ? `, with the image ${sandbox.image} (${sandbox.imageId})` : '';
  return [
    `Sandbox: ${sandbox.type}${image}.`,
    `Egress of rollouts: ${describePolicy(egress, Infinity)}. Stages and graders reach nothing.`,
    ...egress.gaps,
    ...(sandbox.type === 'kubernetes' && sandbox.isolation === 'policy'
      ? ['Pods were held by a NetworkPolicy, which in most clusters lets a pod reach its own node.']
      : []),
  ];
}
