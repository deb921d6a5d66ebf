import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';

/** A folder becomes a view by exporting one of these as `view` from its view.ts. */
export interface View {
  title: string;
  icon: LucideIcon;
  /** Its place in the sidebar. From 100 up, it sits at the bottom. */
  order: number;
  /** It is shown for this address and all under it. Its own routes and links use whole paths. */
  path: `/${string}`;
  /** Made with `lazy()`. */
  Component: ComponentType;
  /** Mounted in every view, for commands, status items and drop targets that apply everywhere. Keep it small. */
  Global?: ComponentType;
}

export const views = Object.values(
  import.meta.glob<View>('../*/view.ts', { eager: true, import: 'view' }),
).sort((a, b) => a.order - b.order);

export const mainViews = views.filter(({ order }) => order < 100);
export const bottomViews = views.filter(({ order }) => order >= 100);

export function viewAt(location: string): View | undefined {
  return views.find(({ path }) => location === path || location.startsWith(`${path}/`));
}
