import { onTestFinished } from 'vitest';
import { openStore, type Store } from '../../src/engine/store/store.ts';
import { Recorder } from '../../src/engine/trajectory/recorder.ts';
import { tempDir } from '../support/temp.ts';

export function tempStore() {
  const store = openStore(tempDir());
  onTestFinished(() => store.close());
  return store;
}

export function recorderIn(store: Store) {
  return new Recorder(store, { executor: 'builtin', model: 'local/m', scripted: true });
}
