import type { Store } from '../engine/store/store.ts';
import type { OwnedStudy } from '../engine/study/ownership.ts';
import { progressOf } from '../engine/study/progress.ts';
import { reportOf } from '../engine/study/report/report.ts';
import { runStudy } from '../engine/study/run.ts';
import { findStudy } from '../engine/study/studies.ts';
import { isComplete, viewOf } from '../engine/study/view.ts';
import { untilSignalled } from './signals.ts';
import { EXIT, type GlobalOptions, note, print } from './terminal/output.ts';
import { showProgress } from './terminal/progress.ts';
import { reportText } from './terminal/study.ts';

/** Runs a study with live progress, then prints how it came out. */
export async function follow(options: GlobalOptions, store: Store, owned: OwnedStudy): Promise<void> {
  const started = findStudy(store, owned.id);
  note(`Running study ${started.id} in the ${started.manifest.sandbox.type} sandbox. Ctrl+C stops it.`);

  const progress = showProgress(() => progressOf(store, started));
  await untilSignalled((signal) => runStudy(store, owned, { signal, onNotice: progress.note })).finally(() =>
    progress.stop(),
  );

  const study = findStudy(store, owned.id);
  const view = viewOf(store, study);
  print(options, view, () => reportText(reportOf(store, study)));
  process.exitCode = isComplete(view) ? EXIT.done : EXIT.unfinished;
}
