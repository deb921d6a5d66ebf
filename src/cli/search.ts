import colors from 'picocolors';
import { groupBy } from '../engine/collections.pure.ts';
import { findRollout, type Origin, originOf } from '../engine/study/rollouts.ts';
import { type Hit, search } from '../engine/trajectory/search.ts';
import { withStore } from './store.ts';
import { type GlobalOptions, plain, print } from './terminal/output.ts';

interface Options extends GlobalOptions {
  in?: string[];
  limit: number;
}

export function run(options: Options, words: string[]): Promise<void> {
  return withStore(options, (store) => {
    const text = words.join(' ');
    const limit = Math.ceil(options.limit);
    const trajectories = options.in?.map((id) => findRollout(store, id).trajectory);
    const hits: (Hit & { origin: Origin })[] = [];
    let cursor: string | null = null;
    do {
      const page = search(store, {
        text,
        trajectories,
        cursor,
        limit: Math.min(limit + 1 - hits.length, 1000),
      });
      hits.push(...page.hits.map((hit) => ({ ...hit, origin: originOf(store, hit.trajectory) })));
      cursor = page.next;
    } while (cursor !== null && hits.length <= limit);

    print(options, { hits: hits.slice(0, limit), more: hits.length > limit }, (found) => [
      ...Array.from(groupBy(found.hits, ({ trajectory }) => trajectory).values(), (group) =>
        [heading(group[0].origin), ...group.sort((a, b) => a.seq - b.seq).map(hitLine)].join('\n'),
      ),
      hits.length === 0 && plain(`No step holds "${text}".`),
      found.more && colors.dim('There are more. Raise --limit, or narrow the search with --in ID.'),
    ]);
  });
}

function heading({ trajectory, studyName, task, arm, seed, kind, label }: Origin): string {
  const job = kind === 'rollout' || kind === 'import' ? label : `${kind} ${label}`;
  const parts = [studyName, task, arm, seed !== null && `seed ${seed}`, job].filter(Boolean);
  return `${colors.bold(plain(parts.join(' · ')))}  ${colors.dim(trajectory)}`;
}

function hitLine({ seq, kind, tool, field, before, match, after }: Hit): string {
  const where = colors.dim(plain(`step ${seq}, ${tool ?? kind} ${field}:`));
  return `  ${where} ${plain(before)}${colors.bold(colors.underline(plain(match)))}${plain(after)}`;
}
