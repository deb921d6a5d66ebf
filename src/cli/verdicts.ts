import { InputError } from '../engine/errors.ts';
import { rulingsOn } from '../engine/study/grading/judge.ts';
import { findRollout } from '../engine/study/rollouts.ts';
import { withStore } from './store.ts';
import { type GlobalOptions, plain, print } from './terminal/output.ts';

export function run(options: GlobalOptions, id: string): Promise<void> {
  return withStore(options, (store) => {
    const { job, label } = findRollout(store, id);
    const judged = job && rulingsOn(store, job);
    if (!judged) {
      throw new InputError(
        `No judge's verdicts on ${label} are on record. If its task has a rubric, run \`tackroom grade STUDY --all\`.`,
      );
    }
    print(options, judged, () => [
      `Judged by ${plain(judged.judge)}.`,
      ...judged.rulings.map(({ id: name, passed, weight, text, reasoning }) =>
        plain(`${passed ? 'pass' : 'FAIL'}  ${name} (weight ${weight})\n${text}\n→ ${reasoning}`),
      ),
    ]);
  });
}
