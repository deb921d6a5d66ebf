import { bash, read, type Steps } from './role.ts';
import { type Trade, tradeOf } from './trades.ts';

export interface Evidence {
  trade: Trade | undefined;
  files: string[];
}

/** Every stage's first step. */
export function* survey(): Steps<Evidence> {
  const [task = '', listing = ''] = yield {
    text: 'First the task, and what evidence there is.',
    calls: [read('context/task.md'), bash('find context -type f | sort')],
  };
  return { trade: tradeOf(task), files: listing.split('\n') };
}
