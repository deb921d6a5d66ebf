import { onTestFinished } from 'vitest';
import { textFiles } from '../../src/engine/files.ts';
import { openStore, type Store } from '../../src/engine/store/store.ts';
import { importFiles } from '../../src/engine/study/import/import.ts';
import { findRollout } from '../../src/engine/study/rollouts.ts';
import { Recorder } from '../../src/engine/trajectory/recorder.ts';
import { readSteps } from '../../src/engine/trajectory/steps.ts';
import { tempDir } from '../support/temp.ts';

export function tempStore() {
  const store = openStore(tempDir());
  onTestFinished(() => store.close());
  return store;
}

export function recorderIn(store: Store) {
  return new Recorder(store, { executor: 'builtin', model: 'local/m', scripted: true });
}

/** Imports files, each a text or else a value to write as JSON, into a new store. */
export function imported(files: Record<string, string | object>, store = tempStore()) {
  const texts = Object.entries(files).map(
    ([name, content]) => [name, typeof content === 'string' ? content : JSON.stringify(content)] as const,
  );
  const result = importFiles(store, textFiles(texts));
  const header = findRollout(store, result.rollouts[0]!);
  return { ...result, store, header, steps: readSteps(store, header.trajectory) };
}
