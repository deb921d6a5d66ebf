import { ListChecks } from 'lucide-react';
import { lazy } from 'react';
import type { View } from '../app/views.ts';

export const view: View = {
  title: 'Tasks',
  icon: ListChecks,
  order: 50,
  path: '/tasks',
  Component: lazy(async () => ({ default: (await import('./Tasks.tsx')).Tasks })),
};
