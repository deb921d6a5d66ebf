// Slow work that Settings starts. It goes on while the page shows another view, or reloads.
import { messageOf } from '../engine/errors.ts';
import { announceChange } from './changes.ts';

const LINES_KEPT = 400;

export interface Operation {
  kind: 'pull' | 'preflight' | 'build';
  /** A model as `provider/model`, or an image. */
  subject: string;
  status: 'running' | 'done' | 'failed';
  /** What it has said so far, oldest first. */
  lines: string[];
  bytes: { completed: number; total: number } | null;
  error: string | null;
}

type Key = Pick<Operation, 'kind' | 'subject'>;

export type Report = (line: string, bytes?: Operation['bytes']) => void;

const operations = new Map<string, { operation: Operation; stop: AbortController }>();

const keyOf = ({ kind, subject }: Key): string => `${kind}:${subject}`;

/** Does nothing if the same work is under way. */
export function startOperation(
  key: Key,
  work: (report: Report, signal: AbortSignal) => Promise<unknown>,
): void {
  if (operations.get(keyOf(key))?.operation.status === 'running') return;
  const operation: Operation = { ...key, status: 'running', lines: [], bytes: null, error: null };
  const stop = new AbortController();
  operations.set(keyOf(key), { operation, stop });

  function update(change: Partial<Operation>): void {
    Object.assign(operation, change);
    announceChange();
  }
  const report: Report = (line, bytes = null) => {
    const { lines } = operation;
    update({ bytes, lines: lines.at(-1) === line ? lines : [...lines.slice(1 - LINES_KEPT), line] });
  };
  announceChange();
  work(report, stop.signal).then(
    () => update({ status: 'done' }),
    (error: unknown) => update({ status: 'failed', error: messageOf(error) }),
  );
}

/** Stops it if it runs, and forgets it. */
export function dismissOperation(key: Key): void {
  operations.get(keyOf(key))?.stop.abort();
  operations.delete(keyOf(key));
  announceChange();
}

export function listOperations(): Operation[] {
  return Array.from(operations.values(), ({ operation }) => operation);
}
