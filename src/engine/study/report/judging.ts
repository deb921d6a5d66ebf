import { isSmall } from '../../models/profile.pure.ts';
import { seesImages } from '../../models/settings.ts';
import type { Store } from '../../store/store.ts';
import { isImported } from '../manifest.ts';
import { providerOf } from '../roles.ts';
import { SPENT, type Spent } from '../spend.ts';
import type { Study } from '../studies.ts';

/** The model that gave a study's grades, and what all its judges cost. No arm is charged for that. */
export interface Judging extends Spent {
  model: string;
  /** It is shown images. */
  vision: boolean;
}

const BENCHMARKS: Partial<Record<string, { title: string; judge: string }>> = {
  lab: { title: 'LAB', judge: 'claude-sonnet-4-6' },
  jobbench: { title: 'JobBench', judge: 'grok-4.3' },
};

/** Null if no model graded anything here. */
export function judgingOf(store: Store, { id, manifest }: Study): Judging | null {
  const judged =
    'SELECT 1 FROM jobs j JOIN grades g ON g.job = j.id WHERE j.study = ? AND g.judge IS NOT NULL';
  if (isImported(manifest) || !store.get(judged, id)) return null;
  const spent = store.one<Spent>(
    `SELECT ${SPENT} FROM jobs j JOIN calls c ON c.job = j.id WHERE j.study = ? AND j.kind = 'judge'`,
    id,
  );
  const model = manifest.models.judge;
  return { model, vision: seesImages(providerOf(manifest, model).settings), ...spent };
}

/** A small model tends to repeat the criterion as if the work had said it, and passes it. */
export function weakJudgeWarnings({ manifest }: Study, judging: Judging | null): string[] {
  const profile = judging && manifest.profiles?.[judging.model];
  if (!profile || !isSmall(profile)) return [];
  return [
    `The judge ${judging.model} has under five billion parameters, and its verdicts may be no better than chance. ` +
      'Grade again with a larger one: `tackroom grade ID --judge provider/model`.',
  ];
}

/** How a benchmark's grades here differ from its official ones. */
export function judgingWarnings(suiteFormat: string, judging: Judging | null): string[] {
  const official = BENCHMARKS[suiteFormat];
  if (!official || !judging) return [];
  const { title, judge } = official;
  const model = judging.model.includes(judge)
    ? `The judge is ${title}'s own, but`
    : `The judge is ${judging.model}, not ${title}'s ${judge}, and`;
  return [
    `These are not official ${title} scores. ${model} the prompt and the reading of documents are Tackroom’s. ` +
      '`tackroom export ID --format deliverables` writes what the official grader reads.',
    ...(suiteFormat === 'jobbench' && !judging.vision
      ? [
          'The judge saw no images, so rubrics about plots may have failed unfairly. For a judge that can see, give its provider `vision: true`.',
        ]
      : []),
  ];
}
