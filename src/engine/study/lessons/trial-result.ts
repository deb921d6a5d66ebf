import { groupBy, mean } from '../../collections.pure.ts';
import type { Lesson } from '../../library/lesson.ts';
import { type TrialRecord, trialRecords } from '../../library/record.ts';
import type { Store } from '../../store/store.ts';
import { FEWEST_TO_TELL } from '../report/differences.ts';
import { lowerBound, RISK, upperBound } from '../report/statistics.ts';
import { findStudy, type StudyStatus } from '../studies.ts';

/** With the lesson less without, over the pairs of rollouts of which both were graded. */
export interface TrialEffect {
  pairs: number;
  tasks: { task: string; pairs: number; without: number | null; with: number | null }[];
  mean: number | null;
  /** A 95% interval: over tasks, or over repeats where there is one task. */
  low: number | null;
  high: number | null;
  /** So few tasks were graded that even a clean sweep could be chance. */
  few: boolean;
}

export interface Trial {
  /** The id of its study. */
  id: string;
  /** Null once the study has been deleted. */
  status: StudyStatus | null;
  lesson: string;
  version: number;
  repeats: number;
  solver: string;
  scripted: boolean;
  createdAt: number;
  /** It ran the very task that the lesson was drawn from, which flatters the lesson. */
  ranOwnTask: boolean;
  /** Where the lesson should apply, and where it should not. */
  target: TrialEffect;
  control: TrialEffect;
}

/** Newest first. They are for people: no stage is ever shown one. */
export function trialsOf(store: Store, lesson: Pick<Lesson, 'id' | 'task'>): Trial[] {
  return trialRecords(store, lesson.id)
    .reverse()
    .map(({ study, tasks, controls, scores, scripted, ...trial }) => ({
      ...trial,
      id: study,
      status: store.get('SELECT 1 FROM studies WHERE id = ?', study) ? findStudy(store, study).status : null,
      lesson: lesson.id,
      scripted: scripted === 1,
      ranOwnTask: tasks.includes(lesson.task ?? ''),
      target: effectOf(tasks, scores),
      control: effectOf(controls, scores),
    }));
}

function effectOf(names: readonly string[], scores: TrialRecord['scores']): TrialEffect {
  const byTask = groupBy(scores, ({ task }) => task);
  const tasks = names.map((task) => {
    const repeats = groupBy(byTask.get(task) ?? [], ({ seed }) => seed).values();
    const pairs = Array.from(repeats).flatMap((both) => {
      const [off, on] = ['without', 'with'].map((name) => both.find(({ arm }) => arm === name)?.score);
      return off === undefined || on === undefined ? [] : { off, on };
    });
    return { task, pairs, gaps: pairs.map(({ off, on }) => on - off) };
  });
  // Repeats of one task are not independent, so each task gives one difference wherever there are several.
  const perTask = tasks.flatMap(({ gaps }) => mean(gaps) ?? []);
  const all = tasks.flatMap(({ gaps }) => gaps);
  const gaps = perTask.length > 1 ? perTask : all;
  return {
    pairs: all.length,
    tasks: tasks.map(({ task, pairs }) => ({
      task,
      pairs: pairs.length,
      without: mean(pairs.map(({ off }) => off)),
      with: mean(pairs.map(({ on }) => on)),
    })),
    mean: mean(perTask),
    few: perTask.length < FEWEST_TO_TELL,
    low: gaps.length > 1 ? lowerBound(gaps, RISK) : null,
    high: gaps.length > 1 ? upperBound(gaps, RISK) : null,
  };
}
