import { NEGATED } from './terms.ts';

/** What a sentence, a script or a lesson's gist is compared by. */
export interface Print {
  kind: 'prose' | 'code' | 'gist';
  /** The same for texts that differ only in case, spacing or punctuation. */
  key: string;
  terms: readonly string[];
}

/** The share of an original's terms that a near copy keeps. */
const KEPT = { prose: 0.6, code: 0.7, gist: 0.7 };
/** With fewer terms in common, only an exact copy counts. */
const FEWEST = { prose: 3, code: 12, gist: 3 };

export function termsNeeded({ kind, terms }: Print): number {
  return Math.max(FEWEST[kind], Math.ceil(terms.length * KEPT[kind]));
}

/** `shared` is how many terms the two have in common. */
function isNear(original: Print, copy: Print, shared: number): boolean {
  if (original.kind !== copy.kind || shared < termsNeeded(original)) return false;
  if (original.kind === 'code') return true;
  // "Never drop the last row" corrects "Drop the last row"; it does not repeat it.
  if ((original.terms[0] === NEGATED) !== (copy.terms[0] === NEGATED)) return false;
  if (2 * shared >= KEPT[original.kind] * (original.terms.length + copy.terms.length)) return true;
  // A much longer sentence must hold the original nearly whole, or it shares words by chance.
  if (original.kind === 'gist') return false;
  return (
    shared >= Math.max(6, original.terms.length * 0.85) ||
    copy.terms.join(' ').includes(original.terms.join(' '))
  );
}

/** A function that gives the originals of which a text is an exact or near copy, exact ones first. */
export function matcher<Original extends Print>(originals: readonly Original[]): (copy: Print) => Original[] {
  const holders = new Map<string, Original[]>();
  for (const original of originals) {
    for (const term of [original.key, ...original.terms]) {
      const known = holders.get(term);
      if (known) known.push(original);
      else holders.set(term, [original]);
    }
  }
  return (copy) => {
    const shared = new Map<Original, number>();
    for (const term of copy.terms) {
      for (const original of holders.get(term) ?? []) shared.set(original, (shared.get(original) ?? 0) + 1);
    }
    const found = [...(holders.get(copy.key) ?? [])];
    for (const [original, count] of shared) {
      if (original.key !== copy.key && isNear(original, copy, count)) found.push(original);
    }
    return found;
  };
}

const QUOTED = 0.9;

/**
 * Whether a copy is all but word for word. In a lesson's own text only such a one counts, since the lessons of one
 * domain often give like advice without any having taken it from another.
 */
export function isQuote(original: Print, copy: Print): boolean {
  const terms = new Set(copy.terms);
  return (
    original.key === copy.key ||
    original.terms.filter((term) => terms.has(term)).length >= original.terms.length * QUOTED
  );
}
