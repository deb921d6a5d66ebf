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

/** One version of a lesson. */
export interface Lesson extends LessonText {
  id: string;
  versionId: number;
  library: string;
  domain: string;
  state: LessonState;
  /** The task that it came from, and the label adopted there. */
  task: string | null;
  adopted: string | null;
  /** Why that was adopted. */
  why: string;
  surface: SurfaceName;
  /** The id of the adopted tree. */
  harness: string;
  baseHarness: string;
  scripted: boolean;
}
