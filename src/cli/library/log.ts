import { findLibrary } from '../../engine/library/libraries.ts';
import { readLog } from '../../engine/library/log.ts';
import { findLesson } from '../../engine/library/rows.ts';
import { withStore } from '../store.ts';
import { type GlobalOptions, print } from '../terminal/output.ts';
import { logTable } from './text.ts';

export function run(
  options: GlobalOptions & { library?: string; limit: number },
  id?: string,
): Promise<void> {
  return withStore(options, (store) => {
    const entries = readLog(store, {
      lesson: id && findLesson(store, id).id,
      library: options.library && findLibrary(store, options.library),
      limit: Math.ceil(options.limit),
    });
    print(options, entries, () => [entries.length ? logTable(entries) : 'Nothing has been changed yet.']);
  });
}
