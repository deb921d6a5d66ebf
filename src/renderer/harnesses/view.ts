import { Layers } from 'lucide-react';
import { lazy } from 'react';
import type { View } from '../app/views.ts';

export const view: View = {
  title: 'Harnesses',
  icon: Layers,
  order: 30,
  path: '/harnesses',
  Component: lazy(async () => ({ default: (await import('./Harnesses.tsx')).Harnesses })),
};
