import { regrade, type RegradeOptions } from '../engine/study/grading/regrade.ts';
import { findStudy } from '../engine/study/studies.ts';
import { hasGradingError, printStudy } from './ending.ts';
import { untilSignalled } from './signals.ts';
import { withStudy } from './store.ts';
import { EXIT, type GlobalOptions, note } from './terminal/output.ts';

const MAX_LINES = 5;

export function run(
  options: GlobalOptions & Pick<RegradeOptions, 'all' | 'judge' | 'allow'>,
  id: string,
): Promise<void> {
  return withStudy(options, id, async (store, found) => {
    const shortfalls = await untilSignalled((signal) =>
      regrade(store, found, signal, { ...options, onNotice: note }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
        return ['Stopped. The grades so far are kept.'];
      }),
    );
    for (const line of shortfalls.slice(0, MAX_LINES)) note(line);
    if (shortfalls.length > MAX_LINES) note(`So do ${shortfalls.length - MAX_LINES} more tasks.`);
    const report = printStudy(options, store, findStudy(store, found.id));
    if (shortfalls.length > 0 || hasGradingError(report)) process.exitCode = EXIT.unfinished;
  });
}
