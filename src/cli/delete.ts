import { deleteStudy } from '../engine/study/ownership.ts';
import { withStudy } from './store.ts';
import { type GlobalOptions, plain, print } from './terminal/output.ts';

export function run(options: GlobalOptions & { force?: boolean }, typed: string): Promise<void> {
  return withStudy(options, typed, (store, { id, name }) => {
    deleteStudy(store, id, options);
    print(options, { id, deleted: true }, () => [
      `Deleted ${plain(name)} (${id}). Its lessons stay in their libraries.`,
    ]);
  });
}
