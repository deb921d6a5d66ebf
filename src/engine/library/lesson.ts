import type { SurfaceName } from '../harness/surface.pure.ts';

export type LessonState = 'active' | 'retired' | 'expired';

/** What a reflector writes down. */
export interface LessonText {
  /** A situation that recurs. */
  cue: string;
  /** The advice: a change to make in that situation. */
  lesson: string;
  evidence: string;
  confidence: string;
  /** What each edit did, with a verdict. */
  edits: string;
}

/** All of a lesson's text that a stage can read. */
export interface Wording extends LessonText {
  /** Why its harness was adopted. */
  why: string;
  /** When it applies, and when to distrust it. Only curators write these. */
  applies: string;
  distrust: string;
}

export const WORDING = [
  'cue',
  'lesson',
  'evidence',
  'confidence',
  'edits',
  'why',
  'applies',
  'distrust',
] as const satisfies (keyof Wording)[];

/** One version of a lesson, with how the lesson stands now. */
export interface Lesson extends Wording {
  id: string;
  version: number;
  versionId: number;
  library: string;
  domain: string;
  state: LessonState;
  /** A person has reviewed it. */
  approved: boolean;
  /** It rests on a rollout that may have seen an answer key, and is never offered. */
  contaminated: boolean;
  owner: string;
  expires: number | null;
  /** The id of the retirement in force. */
  retirement: string | null;
  /** The task that it came from, its run while that study exists, and the label adopted there. */
  task: string | null;
  run: number | null;
  adopted: string | null;
  surface: SurfaceName;
  /** The id of the adopted tree. */
  harness: string;
  baseHarness: string;
  scripted: boolean;
  createdAt: number;
}

export function wordingOf(source: Partial<Wording>): Wording {
  const entries = WORDING.map((field) => [field, source[field] ?? '']);
  return Object.fromEntries(entries) as Record<keyof Wording, string>;
}
