import type { Store } from '../engine/store/store.ts';
import { changes } from './changes.ts';

export interface StudyProgress {
  id: string;
  name: string;
  status: 'running' | 'done' | 'partial' | 'interrupted' | 'cancelled' | 'budget-exhausted';
  /** From 0 to 1. */
  fraction: number;
  /** This process runs it, so quitting would stop it. */
  owned: boolean;
}

export interface Activity {
  running: StudyProgress[];
  /** Running in the previous report, and no longer. */
  ended: StudyProgress[];
}

/** What the engine's process tells the shell that started it. */
export type EngineMessage = { type: 'ready'; url: string } | { type: 'activity'; activity: Activity };

/** Reports for the shell, which needs them even with its window closed. */
export async function* activityFeed(
  store: Store,
  progressOf: (store: Store) => StudyProgress[],
  signal: AbortSignal,
): AsyncGenerator<Activity> {
  let wasRunning = new Set<string>();
  const ticks = changes(store, signal, 500);
  while (!(await ticks.next()).done) {
    const studies = progressOf(store);
    const running = studies.filter(({ status }) => status === 'running');
    const ended = studies.filter(({ id, status }) => status !== 'running' && wasRunning.has(id));
    if (running.length > 0 || wasRunning.size > 0) yield { running, ended };
    wasRunning = new Set(running.map(({ id }) => id));
  }
}
