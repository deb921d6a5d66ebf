import { sum } from '../collections.pure.ts';
import { readText } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import type { Step, TextField } from './step.pure.ts';
import { factsOf, stepRow } from './steps.ts';

// All in UTF-16 code units, as offsets are.
const FIRST_RANGE = 20_000;
const LONGEST_RANGE = 1_000_000;
const WORTH_KEEPING = 100_000;
const KEPT = 120_000_000;

/** Part of a text. It is clipped unless it runs from 0 to `length`. */
export interface TextRange {
  text: string;
  start: number;
  /** Where the next range starts. */
  end: number;
  /** Of the whole text. */
  length: number;
}

export interface StepDetail extends Omit<Step, TextField>, Record<TextField, TextRange> {
  title: string;
}

/** One step, with the start of each of its texts. */
export function readStep(store: Store, trajectory: string, seq: number): StepDetail {
  const row = stepRow(store, trajectory, seq);
  const start = (field: TextField): TextRange => rangeOf(keptText(store, row[field]), 0, FIRST_RANGE);
  return {
    ...factsOf(row),
    title: row.title,
    text: start('text'),
    reasoning: start('reasoning'),
    args: start('args'),
    output: start('output'),
  };
}

export interface RangeRequest {
  trajectory: string;
  seq: number;
  field: TextField;
  start: number;
  /** No more than a million are given at once. */
  length: number;
}

export function readRange(store: Store, { trajectory, seq, field, start, length }: RangeRequest): TextRange {
  const whole = keptText(store, stepRow(store, trajectory, seq)[field]);
  return rangeOf(whole, start, Math.min(length, LONGEST_RANGE));
}

/** Both ends move on past a split surrogate pair, so that neighbouring ranges still meet. */
export function rangeOf(whole: string, from: number, length: number): TextRange {
  const boundary = (offset: number): number => {
    const within = Math.max(0, Math.min(offset, whole.length));
    return (whole.codePointAt(within - 1) ?? 0) > 0xffff ? within + 1 : within;
  };
  const [start, end] = [boundary(from), boundary(from + length)];
  return { text: whole.slice(start, end), start, end, length: whole.length };
}

/** By hash, least recently read first. */
const kept = new Map<string, string>();

/** `readText`, but the last few long texts stay in memory, so that paging through one inflates it once. */
export function keptText(store: Store, hash: string | null): string {
  if (hash === null) return '';
  const text = kept.get(hash) ?? readText(store, hash);
  if (text.length < WORTH_KEEPING) return text;

  kept.delete(hash);
  let total = sum(Array.from(kept.values(), ({ length }) => length)) + text.length;
  for (const [oldest, { length }] of kept) {
    if (total <= KEPT) break;
    kept.delete(oldest);
    total -= length;
  }
  kept.set(hash, text);
  return text;
}
