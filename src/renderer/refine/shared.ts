import type { Outputs } from '../ui/index.ts';

export type Refinement = Outputs['refine']['get'];
export type Candidate = Refinement['candidates'][number];
export type Change = Outputs['refine']['change'];

export const CRUMBS = [{ label: 'Refine', href: '/refine' }];

export const folderName = (source: string): string => source.split(/[/\\]/).findLast(Boolean) ?? source;
