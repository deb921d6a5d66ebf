import { GitPullRequestArrow } from 'lucide-react';
import { lazy } from 'react';
import type { View } from '../app/views.ts';

export const view: View = {
  title: 'Refine',
  icon: GitPullRequestArrow,
  order: 60,
  path: '/refine',
  Component: lazy(async () => ({ default: (await import('./Refine.tsx')).Refine })),
};
