import type { Arm } from '../../../method/arm.ts';
import type { RolloutResult } from '../../../method/rollout.ts';
import type { TaskRunRow } from '../../task-runs.ts';
import { scoreOf } from './jobs.ts';
import type { Grade, Mode, Selection, Summary } from './records.ts';

type Ending = Pick<TaskRunRow, 'status' | 'adopted' | 'adoptedBy' | 'reason'>;

/** A selection that outlived its stages is left over from an earlier run. */
export function selectionOf({ modes, selections }: Summary, mode: Mode): Selection | undefined {
  return modes[mode]?.stages.length ? selections[mode] : undefined;
}

/** How a task ended under an arm. */
export function endingOf(arm: Arm, mode: Mode, summary: Summary | undefined): Ending {
  const unfinished = { status: null, adopted: null, adoptedBy: null, reason: null };
  if (!summary) return unfinished;
  if (summary.status === 'base-failed' || (arm.method === 'base' && baseFailed(summary, 'base1'))) {
    return { status: 'failed', adopted: 'base1', adoptedBy: 'failure', reason: summary.errors.join(' ') };
  }
  if (arm.method === 'base') return { status: 'done', adopted: 'base1', adoptedBy: 'only', reason: '' };

  const selection = selectionOf(summary, mode);
  if (selection?.chosen_label) {
    const { chosen_label: adopted, fallback, trivial, why, error } = selection;
    const adoptedBy = fallback ? 'fallback' : trivial ? 'only' : 'selector';
    return { status: 'done', adopted, adoptedBy, reason: why || error };
  }
  const error = selection ? selection.error || 'Nothing was chosen.' : summary.modes[mode]?.error;
  return error ? { ...unfinished, status: 'failed', reason: error } : unfinished;
}

/** The release records no status of a rollout, so it is told from its files, its selection and its grade. */
export function statusOf(
  { summary, mode }: { summary: Summary; mode: Mode },
  label: string,
  files: number | undefined,
  grade: Grade | undefined,
): RolloutResult['status'] {
  const { id_map = {}, dropped = [] } = selectionOf(summary, mode) ?? {};
  if (files) return 'delivered';
  if (baseFailed(summary, label)) return 'failed';
  if (files === 0 || dropped.some((entry) => entry.split(' ')[0] === label)) return 'empty';
  return Object.values(id_map).includes(label) || scoreOf(grade) ? 'delivered' : 'unknown';
}

function baseFailed({ base }: Summary, label: string): boolean {
  return base.some((run) => run?.label === label && /[\\/]missing$/.test(run.run_dir));
}
