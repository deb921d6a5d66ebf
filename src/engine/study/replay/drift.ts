import type { Store } from '../../store/store.ts';

/** A call that was replayed, but whose output is not the one on record. */
export interface Drift {
  /** The step in the replay, and its twin in the record. */
  step: number;
  recordedStep: number;
  tool: string;
  title: string;
}

interface CallRow {
  seq: number;
  tool: string;
  title: string;
  args: string | null;
  output: string | null;
}

/** Compares two trajectories call by call, for as long as the calls are the same and come before `untilStep`. */
export function driftBetween(
  store: Store,
  recorded: string,
  replayed: string,
  untilStep = Infinity,
): Drift[] {
  const callsOf = (trajectory: string): CallRow[] =>
    store.all(
      "SELECT seq, tool, title, args, output FROM steps WHERE trajectory = ? AND kind = 'call' AND ms IS NOT NULL ORDER BY seq",
      trajectory,
    );
  const record = callsOf(recorded);
  const drifts: Drift[] = [];
  for (const [index, { seq, tool, title, args, output }] of callsOf(replayed).entries()) {
    const twin = record[index];
    if (!twin || twin.seq >= untilStep || twin.tool !== tool || twin.args !== args) break;
    if (twin.output !== output) drifts.push({ step: seq, recordedStep: twin.seq, tool, title });
  }
  return drifts;
}
