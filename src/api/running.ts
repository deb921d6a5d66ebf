// The studies that run behind the workbench, as its process and the shell see them.
import type { Store } from '../engine/store/store.ts';
import type { StudyProgress } from './activity.ts';

/** Running and ended studies. Called at most twice a second; `fraction` matters only for running ones. */
export const studyProgress: (store: Store) => StudyProgress[] = () => [];

/** Stops the studies that this process runs, leaving them resumable. The store is closed afterwards. */
export const stopStudies: (store: Store) => Promise<void> = () => Promise.resolve();
