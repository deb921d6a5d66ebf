import { existsSync } from 'node:fs';
import { InputError } from '../engine/errors.ts';
import { backUp } from '../engine/store/backup.ts';
import { databaseFile, dataFolder } from '../engine/store/store.ts';
import { withStore } from './store.ts';
import { type GlobalOptions, plain, print } from './terminal/output.ts';

export function run(options: GlobalOptions, target: string): Promise<void> {
  // A mistyped data folder would otherwise give an empty backup.
  const dir = dataFolder(options.data);
  if (!existsSync(databaseFile(dir))) {
    throw new InputError(`${dir} holds no Tackroom database. Name the data folder with --data.`);
  }
  return withStore(options, async (store) => {
    const path = await backUp(store, target);
    print(options, { path }, () => [
      plain(`Wrote ${path}. To use it, put it in an empty folder as tackroom.db, and give that as --data.`),
    ]);
  });
}
