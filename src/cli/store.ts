import { openStore, type Store } from '../engine/store/store.ts';
import { findStudy, type Study } from '../engine/study/studies.ts';
import type { GlobalOptions } from './terminal/output.ts';

export async function withStore<T>(
  options: GlobalOptions,
  use: (store: Store) => Promise<T> | T,
): Promise<T> {
  const store = openStore(options.data);
  try {
    return await use(store);
  } finally {
    store.close();
  }
}

export function withStudy(
  options: GlobalOptions,
  id: string,
  use: (store: Store, study: Study) => Promise<void> | void,
): Promise<void> {
  return withStore(options, (store) => use(store, findStudy(store, id)));
}
