import { expect, test } from 'vitest';
import { activityFeed, type StudyProgress } from '../../src/api/activity.ts';
import { announceChange } from '../../src/api/changes.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { tempDir } from '../support/temp.ts';

test('reports a study that ends, and not one that had ended before', async () => {
  const store = openStore(tempDir());
  const old: StudyProgress = { id: 'a', name: 'old', status: 'done', fraction: 1, owned: false };
  let study: StudyProgress = { id: 'b', name: 'new', status: 'running', fraction: 0.5, owned: true };
  const feed = activityFeed(store, () => [old, study], new AbortController().signal);
  expect((await feed.next()).value).toEqual({ running: [study], ended: [] });
  study = { ...study, status: 'partial' };
  announceChange();
  expect((await feed.next()).value).toEqual({ running: [], ended: [study] });
  store.close();
});
