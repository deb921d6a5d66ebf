import type { Spend } from '../engine/models/budget.ts';
import { withUrls } from '../engine/study/roles.ts';
import { reopenStudy } from '../engine/study/run.ts';
import { hasEnded, refuseImported } from '../engine/study/studies.ts';
import { follow, printEnding } from './follow.ts';
import { withStudy } from './store.ts';
import { type GlobalOptions, note } from './terminal/output.ts';

export function run(options: GlobalOptions & Partial<Spend> & { url?: string[] }, id: string): Promise<void> {
  return withStudy(options, id, (store, study) => {
    refuseImported(study, 'resumed');
    // Opening it again would need its keys and its sandbox, and leave it interrupted if either were gone.
    if (hasEnded(study)) {
      note(`Study ${study.id} has nothing left to run. \`tackroom grade\` grades it again.`);
      return printEnding(options, store, study);
    }
    const manifest = { ...study.manifest, providers: withUrls(study.manifest.providers, options.url ?? []) };
    return follow(options, store, reopenStudy(store, { ...study, manifest }, options));
  });
}
