import type { Outputs } from '../ui/index.ts';

export type Refinement = Outputs['refine']['get'];
export type Change = Outputs['refine']['change'];

/** One rollout of a refinement, under review. */
export interface Reviewed {
  id: string;
  refinement: Refinement;
  candidate: Refinement['candidates'][number];
}

export const CRUMBS = [{ label: 'Refine', href: '/refine' }];

export const folderName = (source: string): string => source.split(/[/\\]/).findLast(Boolean) ?? source;
