import { cancelStudy } from '../engine/study/ownership.ts';
import { findStudy } from '../engine/study/studies.ts';
import { summaryOf } from '../engine/study/view.ts';
import { withStudy } from './store.ts';
import { type GlobalOptions, print } from './terminal/output.ts';
import { heading } from './terminal/study.ts';

export function run(options: GlobalOptions, typed: string): Promise<void> {
  return withStudy(options, typed, async (store, { id }) => {
    await cancelStudy(store, id);
    print(options, summaryOf(findStudy(store, id)), (study) => [heading(study)]);
  });
}
