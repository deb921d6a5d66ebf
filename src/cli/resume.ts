import type { Spend } from '../engine/models/budget.ts';
import { reopenStudy } from '../engine/study/run.ts';
import { follow } from './follow.ts';
import { withStudy } from './store.ts';
import type { GlobalOptions } from './terminal/output.ts';

export function run(options: GlobalOptions & Partial<Spend>, id: string): Promise<void> {
  return withStudy(options, id, (store, study) => follow(options, store, reopenStudy(store, study, options)));
}
