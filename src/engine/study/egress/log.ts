import type { ProxyLog } from '../../sandbox/egress/proxy.ts';
import type { ProxyOutcome, ProxyRequest } from '../../sandbox/egress/request.pure.ts';
import type { Store } from '../../store/store.ts';

export interface LoggedRequest extends ProxyRequest, ProxyOutcome {
  id: number;
  trajectory: string;
  /** The step that it belongs to. Null if it came before the first. */
  seq: number | null;
  at: number;
}

export interface StudyRequest extends LoggedRequest {
  job: string;
  label: string;
  /** For a base rollout that several arms share, these are of the first. */
  run: number;
  task: string;
  arm: string;
  seed: number | null;
}

/** All that a study asked of one host and port, with one verdict. */
export interface HostTotals extends Pick<LoggedRequest, 'host' | 'port' | 'verdict' | 'sent' | 'received'> {
  requests: number;
  rollouts: number;
}

export interface RequestQuery {
  host?: string;
  verdict?: ProxyOutcome['verdict'];
  /** The id of the last request of the page before. */
  after?: number;
  limit?: number;
}

const OF_STUDY = `jobs j JOIN attempts a ON a.job = j.id JOIN egress_requests e ON e.trajectory = a.trajectory`;

export function logTo(store: Store, trajectory: string): ProxyLog {
  return (request) => {
    const at = Date.now();
    const step = store.get<{ seq: number }>(
      'SELECT seq FROM steps WHERE trajectory = ? ORDER BY unfinished DESC, seq DESC LIMIT 1',
      trajectory,
    );
    let id: number | bigint | null = null;
    return (outcome) => {
      id = store.run(
        `INSERT OR REPLACE INTO egress_requests
           (id, trajectory, seq, at, method, host, port, path, verdict, reason, address, sent, received)
         VALUES (@id, @trajectory, @seq, @at, @method, @host, @port, @path, @verdict, @reason, @address, @sent, @received)`,
        { ...request, ...outcome, id, trajectory, at, seq: step?.seq ?? null },
      ).lastInsertRowid;
    };
  };
}

/** Oldest first. Give a `seq` for that step's alone. */
export function requestsOf(store: Store, trajectory: string, seq?: number): LoggedRequest[] {
  return store.all(
    'SELECT * FROM egress_requests WHERE trajectory = @trajectory AND (@seq IS NULL OR seq = @seq) ORDER BY id',
    { trajectory, seq: seq ?? null },
  );
}

/** For each step that made any. */
export function requestCounts(
  store: Store,
  trajectory: string,
): { seq: number | null; requests: number; refused: number }[] {
  return store.all(
    `SELECT seq, count(*) AS requests, sum(verdict = 'refused') AS refused
     FROM egress_requests WHERE trajectory = ? GROUP BY seq ORDER BY seq`,
    trajectory,
  );
}

/** One page, oldest first. */
export function studyRequests(store: Store, study: string, query: RequestQuery = {}): StudyRequest[] {
  const { host = null, verdict = null, after = 0, limit = 500 } = query;
  return store.all(
    `SELECT e.*, j.id AS job, j.label, r.id AS run, r.task, r.arm, r.seed
     FROM ${OF_STUDY} JOIN task_runs r ON r.id = (SELECT min(run) FROM run_jobs WHERE job = j.id)
     WHERE j.study = @study AND e.id > @after
       AND e.host = coalesce(@host, e.host) AND e.verdict = coalesce(@verdict, e.verdict)
     ORDER BY e.id LIMIT @limit`,
    { study, host, verdict, after, limit },
  );
}

/** The most asked for first. */
export function studyHosts(store: Store, study: string, limit = 1000): HostTotals[] {
  return store.all(
    `SELECT e.host, e.port, e.verdict, count(*) AS requests, count(DISTINCT j.id) AS rollouts,
       sum(e.sent) AS sent, sum(e.received) AS received
     FROM ${OF_STUDY} WHERE j.study = ?
     GROUP BY e.host, e.port, e.verdict ORDER BY requests DESC, e.host LIMIT ?`,
    study,
    limit,
  );
}
