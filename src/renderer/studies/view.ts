import { FlaskConical } from 'lucide-react';
import { lazy } from 'react';
import type { View } from '../app/views.ts';

export const view: View = {
  title: 'Studies',
  icon: FlaskConical,
  order: 10,
  path: '/studies',
  Component: lazy(async () => ({ default: (await import('./Studies.tsx')).Studies })),
  Global: lazy(async () => ({ default: (await import('./Everywhere.tsx')).Everywhere })),
};
