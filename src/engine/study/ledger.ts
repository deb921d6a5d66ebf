import { groupBy } from '../collections.pure.ts';
import type { JobKind } from '../jobs/graph.pure.ts';
import type { EditResult } from '../method/edit.ts';
import type { ReflectionResult } from '../method/reflect.ts';
import type { RolloutResult } from '../method/rollout.ts';
import type { SelectionResult } from '../method/select.ts';
import type { Store } from '../store/store.ts';
import { SPENT, type Spent, TRAFFIC, type Traffic } from './spend.ts';

interface Results {
  rollout: RolloutResult;
  propose: EditResult;
  compose: EditResult;
  select: SelectionResult;
  reflect: ReflectionResult;
}

/** What an imported job cost. It has no calls to add up, so its result holds this as `stated`. */
export type Stated = Pick<Entry, 'tokens' | 'usd' | 'ms'>;

/** One job, with what it came to and what it cost over all its attempts. */
export type Entry<Kind extends JobKind = JobKind> = {
  [K in Kind]: Spent &
    Traffic & {
      id: string;
      run: number;
      kind: K;
      label: string;
      /** Null until it finishes. */
      result: Results[K] | null;
      /** Tree ids: what it ran or edited, and what it made. */
      harness: string | null;
      output: string | null;
      attempts: number;
      ms: number | null;
      /** When its open attempt began, if it has one. */
      runningSince: number | null;
      score: number | null;
      /** The points behind the score, where its grader counts them. */
      passed: number | null;
      total: number | null;
      /** Why it has no grade. */
      gradingError: string | null;
      /** The traceback for which it scored 0. */
      raised: string | null;
      /** Requests of its last attempt that the egress policy refused. */
      blocked: number;
      contaminated: string | null;
    };
}[Kind];

/** The jobs that have been asked for so far, by task run. `only` narrows it to one run, or to those with no tally. */
export function ledgerOf(store: Store, study: string, only?: number | 'untallied'): Map<number, Entry[]> {
  const rows = store.all<Omit<Entry, 'result'> & { result: string | null }>(
    `SELECT r.id AS run, j.id, j.kind, j.label, j.result, j.harness, j.output, g.score, g.passed, g.total, ${SPENT}, ${TRAFFIC},
       iif(g.score IS NULL, g.error, NULL) AS gradingError, iif(g.score IS NULL, NULL, g.error) AS raised,
       (SELECT count(*) FROM egress_requests WHERE trajectory = j.result ->> 'trajectory' AND verdict = 'refused') AS blocked,
       (SELECT reason FROM contaminated_jobs WHERE job = j.id) AS contaminated,
       (SELECT count(*) FROM attempts WHERE job = j.id) AS attempts,
       (SELECT total(ended_at - started_at) FROM attempts WHERE job = j.id) AS ms,
       (SELECT max(started_at) FROM attempts WHERE job = j.id AND outcome IS NULL) AS runningSince
     FROM task_runs r JOIN run_jobs rj ON rj.run = r.id JOIN jobs j ON j.id = rj.job
     LEFT JOIN grades g ON g.job = j.id
     LEFT JOIN calls c ON c.job = j.id
     WHERE r.study = @study AND r.id BETWEEN coalesce(@run, 0) AND coalesce(@run, 9e18) AND (@all OR r.tally IS NULL)
     GROUP BY r.id, rj.job`,
    { study, run: typeof only === 'number' ? only : null, all: Number(only !== 'untallied') },
  );
  const entries = rows.map((row) => {
    if (row.result === null) return row as Entry;
    const { stated, ...result } = JSON.parse(row.result) as { stated?: Stated };
    return Object.assign(row as object, stated, { result }) as Entry;
  });
  return groupBy(entries, (entry) => entry.run);
}

export function ofKind<Kind extends JobKind>(entries: readonly Entry[], ...kinds: Kind[]): Entry<Kind>[] {
  return entries.filter(({ kind }) => (kinds as JobKind[]).includes(kind)) as Entry<Kind>[];
}
