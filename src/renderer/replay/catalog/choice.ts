import { MOST_LANES } from '../../../engine/trajectory/align.pure.ts';

export interface Choice {
  chosen: readonly string[];
  onChange: (chosen: string[]) => void;
  /** Offers to open a task's rollouts, or an import, at once. */
  opens?: boolean;
}

export const toggled = (chosen: readonly string[], id: string): string[] =>
  chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id];
export const isFull = (chosen: readonly string[], id: string): boolean =>
  chosen.length >= MOST_LANES && !chosen.includes(id);
export const matches = (filter: string, text: string): boolean =>
  text.toLowerCase().includes(filter.trim().toLowerCase());
