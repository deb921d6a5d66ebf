import { InputError } from '../../errors.ts';
import type { Store } from '../../store/store.ts';
import { createStudy } from '../create.ts';
import type { OwnedStudy } from '../ownership.ts';
import { install } from './install.ts';
import { unsettledIn } from './journal.ts';
import type { RefinePlan } from './plan.ts';
import { tryChecks } from './try-checks.ts';

/** Runs the set-up command, tries the checks, and pins the project as a new study, which the caller then owns. */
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
  const study = plan.study(installed);
  await tryChecks(study, request, onNotice);
  const owned = await createStudy(store, study, onNotice);
  store.run(
    'INSERT INTO refinements VALUES (?, ?, ?, ?)',
    ...[owned.id, snapshot.source, JSON.stringify(request), JSON.stringify(snapshot.leftOut)],
  );
  return owned;
}
