// A node's state in a few words.
import type { GraphJob, JobState } from '../../../engine/study/inspect/run.ts';
import type { Entry } from '../../../engine/study/ledger.ts';
import { formatDuration, formatTokens, roleOf, type Status } from '../../ui/index.ts';
import type { Node } from './nodes.ts';

export type RunNode = Node<GraphJob>;

const UNFINISHED: Record<Exclude<JobState, 'done'>, [Status, string]> = {
  waiting: ['waiting', 'Waiting'],
  queued: ['waiting', 'Queued'],
  running: ['running', 'Starting'],
  paused: ['interrupted', 'Stopped midway'],
  skipped: ['skipped', 'Skipped'],
};

const REFLECTIONS = {
  recorded: ['done', 'Recorded'],
  withheld: ['warning', 'Withheld'],
  none: ['kept', 'Nothing to keep'],
  failed: ['failed', 'Failed'],
} satisfies Record<string, [Status, string]>;

const sentence = (words: string): string => words.charAt(0).toUpperCase() + words.slice(1);

/** As much as is known: an import may give neither. */
export function costOf({ tokens, ms, result }: Entry): string[] {
  return [
    tokens === null ? [] : `${formatTokens(tokens)} tokens`,
    result && ms ? formatDuration(ms) : [],
  ].flat();
}

export function describeJob({ state, entry, doing, changed }: GraphJob): [Status, string] {
  if (state !== 'done' || !entry?.result) {
    const [status, words] = UNFINISHED[state === 'done' ? 'waiting' : state];
    return [status, doing ?? words];
  }
  switch (entry.kind) {
    case 'rollout': {
      const { status } = entry.result;
      if (status === 'empty' || status === 'failed')
        return [status, status === 'empty' ? 'Delivered nothing' : 'Failed'];
      if (entry.contaminated) return ['warning', 'Contaminated'];
      if (entry.gradingError) return ['warning', 'Could not be graded'];
      if (status === 'unknown') return [status, 'Ending not recorded'];
      return [status, costOf(entry).join(' · ') || 'Delivered'];
    }
    case 'select':
      return entry.result.chosen ? ['done', `Chose ${entry.result.chosen}`] : ['failed', 'Made no choice'];
    case 'reflect':
      return REFLECTIONS[entry.result.outcome];
    default: {
      const { outcome, flagged } = entry.result;
      if (flagged.length) return ['warning', 'Holds task values'];
      if (outcome === 'edited')
        return [outcome, sentence(changed.map((kind) => kind.replace('-', ' ')).join(', ') || 'edited')];
      return [outcome, outcome === 'kept' ? 'Kept the harness' : 'Fell back'];
    }
  }
}

/** The job that says most about a node: its stage until that is done, and then its rollout unless all went well. */
export function describeNode({ stage, rollout, first }: RunNode): [Status, string] {
  if (!stage || !rollout || stage.state !== 'done') return describeJob(first);
  const [ofStage, ofRollout] = [describeJob(stage), describeJob(rollout)];
  if (rollout.state === 'skipped') return ['skipped', `Not run · ${ofStage[1]}`];
  if (ofRollout[0] === 'unknown') return ['unknown', ofStage[1]];
  return ofRollout[0] === 'delivered' ? ofStage : ofRollout;
}

export function nameOfNode({ label, first: { kind } }: RunNode): string {
  const role = roleOf(label);
  if (kind === 'rollout') return role === 'base' ? 'Base rollout' : 'Rollout';
  if (kind !== 'propose')
    return { compose: 'Composition', select: 'Blind selection', reflect: 'Reflection' }[kind];
  return role === 'invariant' ? 'Invariant proposal' : role === 'domain' ? 'Domain proposal' : 'Proposal';
}

/** A score as a whole percentage, where there is no room for more. Only a full score shows as 100, and none as 0. */
export function percent(score: number): string {
  return `${score > 0 && score < 1 ? Math.min(99, Math.max(1, Math.round(score * 100))) : score * 100}%`;
}
