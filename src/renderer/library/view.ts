import { LibraryBig } from 'lucide-react';
import { lazy } from 'react';
import type { View } from '../app/views.ts';

export const view: View = {
  title: 'Library',
  icon: LibraryBig,
  order: 40,
  path: '/library',
  Component: lazy(async () => ({ default: (await import('./Library.tsx')).Library })),
};
