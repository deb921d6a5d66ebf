import { EqualApproximately, EqualNot, type LucideIcon, Plus, Shuffle } from 'lucide-react';
import type { Standing } from './survey.ts';

/** How each way of departing from the leftmost step in a row is drawn and said. */
export const DEPARTURES: Partial<Record<Standing, { icon: LucideIcon; text: string }>> = {
  outcome: { icon: Shuffle, text: 'other output' },
  similar: { icon: EqualApproximately, text: 'similar' },
  different: { icon: EqualNot, text: 'different' },
  extra: { icon: Plus, text: 'extra step' },
};
