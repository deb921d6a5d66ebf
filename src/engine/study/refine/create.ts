import { InputError } from '../../errors.ts';
import type { Store } from '../../store/store.ts';
import { createStudy } from '../create.ts';
import type { OwnedStudy } from '../ownership.ts';
import { install } from './install.ts';
import { unsettledIn } from './journal.ts';
import type { RefinePlan } from './plan.ts';

/** Runs the set-up command, and pins the project as a new study, which the caller then owns. */
export async function createRefinement(
  store: Store,
  plan: RefinePlan,
  onNotice: (line: string) => void,
): Promise<OwnedStudy> {
  const { request, snapshot } = plan;
  const [unsettled] = unsettledIn(store, snapshot.source);
  if (unsettled) {
    throw new InputError(
      `A change to ${snapshot.source} is half written. Run \`tackroom apply ${unsettled} --undo\` first.`,
    );
  }
  const installed =
    request.setup === undefined ? undefined : await install(store, plan, request.setup, onNotice);
  const owned = await createStudy(store, plan.study(installed), onNotice);
  store.run(
    'INSERT INTO refinements VALUES (?, ?, ?, ?)',
    ...[owned.id, snapshot.source, JSON.stringify(request), JSON.stringify(snapshot.leftOut)],
  );
  return owned;
}
