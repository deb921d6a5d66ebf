import { Columns3 } from 'lucide-react';
import { lazy } from 'react';
import type { View } from '../app/views.ts';

export const view: View = {
  title: 'Replay',
  icon: Columns3,
  order: 20,
  path: '/replay',
  Component: lazy(async () => ({ default: (await import('./Replay.tsx')).Replay })),
  Global: lazy(async () => ({ default: (await import('./catalog/DropToImport.tsx')).DropToImport })),
};
