import { clip } from '../text.pure.ts';
import type { Step } from './step.pure.ts';

const TEXT_LIMIT = 50_000;
const TRAJECTORY_LIMIT = 2_000_000;

/** A trajectory as a stage reads it. The prompts are left out: a stage has the task and the harness. */
export function renderTrajectory(steps: readonly Step[]): string {
  const firstReply = steps.findIndex(({ kind }) => kind !== 'system' && kind !== 'user');
  const shown = steps.slice(Math.max(firstReply, 0)).filter(({ kind }) => kind !== 'system');
  return clip(shown.map(renderStep).join('\n\n'), TRAJECTORY_LIMIT) + '\n';
}

function renderStep(step: Step): string {
  const { text = '', reasoning = '', marks = [] } = step;
  const lines = [`## Step ${step.seq}${step.parent ? ` (subagent of step ${step.parent})` : ''}`];
  if (reasoning) lines.push(`[THINKING] ${clip(reasoning, TEXT_LIMIT)}`);
  if (text) lines.push(`[${speaker(step)}] ${clip(text, TEXT_LIMIT)}`);
  if (step.kind === 'call') {
    lines.push(`[ACTION] ${step.tool ?? ''}(${clip(step.args ?? '', TEXT_LIMIT)})`);
    lines.push(`[OBSERVATION${step.failed ? ' ERROR' : ''}] ${clip(step.output ?? '', TEXT_LIMIT)}`);
  }
  return [...lines, ...marks.map(({ kind, path }) => `[HARNESS] ${kind} ${path}`)].join('\n');
}

function speaker({ kind, failed }: Step): string {
  if (kind === 'notice') return failed ? 'ERROR' : 'NOTICE';
  return kind === 'user' ? 'USER' : 'ASSISTANT';
}
