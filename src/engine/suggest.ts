import { closest, distance } from 'fastest-levenshtein';
import { listed } from './text.pure.ts';

/** A sentence that offers the likeliest of `choices` for what was typed, or lists them if none is close. */
export function suggest(typed: string, choices: readonly string[]): string {
  if (choices.length === 0) return '';
  const [word, best] = [typed.toLowerCase(), closest(typed, choices)];
  const isClose = distance(word, best.toLowerCase()) <= Math.max(1, Math.floor(best.length / 3));
  return isClose ? `Did you mean "${best}"?` : `Choose from: ${listed(choices, 20)}.`;
}
