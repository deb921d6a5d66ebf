import { Settings } from 'lucide-react';
import { lazy } from 'react';
import type { View } from '../app/views.ts';

export const view: View = {
  title: 'Settings',
  icon: Settings,
  order: 100,
  path: '/settings',
  Component: lazy(async () => ({ default: (await import('./Settings.tsx')).Settings })),
};
