import { VERSION } from '../../paths.ts';
import type { Store } from '../../store/store.ts';
import { counted } from '../../text.pure.ts';
import { planStudy } from '../plan.ts';
import type { StudyFile } from '../spec.ts';
import { workloadOf } from '../workload.ts';
import type { Check } from './check.ts';
import { checkLocalServers, checkModels } from './models.ts';
import { checkSandboxes } from './sandboxes.ts';
import { checkSuite } from './suite.ts';

/** What works on this machine, and with a study file, whether that study could run. */
export async function diagnose(
  store: Store,
  file?: StudyFile,
  onStep?: (step: string) => void,
): Promise<Check[]> {
  const basics: Check[] = [
    { name: 'tackroom', status: 'ok', detail: `${VERSION} on Node ${process.versions.node}` },
    { name: 'data folder', status: 'ok', detail: store.dir },
  ];
  if (!file) return [...basics, ...(await Promise.all([checkSandboxes(), checkLocalServers()])).flat()];

  const plan = await planStudy(file, store);
  const { jobs } = workloadOf(plan);
  const detail = `is valid, and comes to ${counted(jobs.rollouts, 'rollout')} and ${counted(jobs.stages, 'editing stage')}`;
  const found = await Promise.all([
    checkSuite(plan),
    checkSandboxes(plan.setup.spec.sandbox),
    checkModels(store, plan, onStep),
  ]);
  return [...basics, { name: 'study file', status: 'ok', detail }, ...found.flat()];
}
