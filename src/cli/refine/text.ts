import colors from 'picocolors';
import { groupBy } from '../../engine/collections.pure.ts';
import { byReason } from '../../engine/study/refine/left-out.pure.ts';
import type { PlanSummary } from '../../engine/study/refine/plan.ts';
import type { ChangedFile, ChangeView } from '../../engine/study/refine/review.ts';
import { clip, counted, listed } from '../../engine/text.pure.ts';
import { plain } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';

export function snapshotText({ source, files, bytes, leftOut, warnings }: PlanSummary, most = 6): string[] {
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return [
    `The snapshot of ${plain(source)} holds ${counted(files, 'file')}, ${size}.`,
    ...byReason(leftOut).map(({ why, paths }) => `  Left out · ${why}: ${plain(listed(paths, most))}`),
    ...warnings.map((warning) => colors.yellow(`! ${warning}`)),
  ];
}

export function planText(summary: PlanSummary): string[] {
  const { checks, protect, guarded, jobs, model, scripted, library, estimate } = summary;
  const facts = [
    ...checks.map((check) => `Check: ${check}`),
    ...protect.map((path) => `Protected: ${path}`),
    ...(guarded.length
      ? [`Protected as tests, or because a check names them: ${listed(guarded)}. Free any with --unprotect.`]
      : []),
    `Model: ${model}${scripted ? ' (scripted)' : ''}`,
    `Library: ${library ?? ''}`,
  ];
  return [
    snapshotText(summary, 50).join('\n'),
    plain(facts.join('\n')),
    `It would take ${counted(jobs.rollouts, 'rollout')} and ${counted(jobs.stages, 'editing stage')}. Nothing was run or written.`,
    estimate,
  ];
}

export function changeText({ files, skipped, checks }: ChangeView): string[] {
  return [
    table(files.slice(0, 50), [
      { title: 'file', cell: ({ path }) => path },
      { title: 'change', cell: describe },
    ]) + (files.length > 50 ? `\nand ${files.length - 50} more` : ''),
    Array.from(
      groupBy(skipped, ({ reason }) => reason),
      ([reason, made]) =>
        colors.yellow(
          `! Dropped from the change, as ${reason}: ${plain(listed(made.map(({ path }) => path)))}`,
        ),
    ).join('\n'),
    checks
      .map(({ command, failure, output }) =>
        failure === null
          ? `${colors.green('✓')} ${plain(command)}`
          : `${colors.red('✗')} ${plain(`${command} ${failure}\n${clip(output, 1500)}`).trimEnd()}`,
      )
      .join('\n'),
  ];
}

function describe({ change, binary, executable, added, removed }: ChangedFile): string {
  const mode = executable === null ? [] : [executable ? 'executable' : 'no longer executable'];
  return [change, binary ? 'binary' : `+${added} −${removed}`, ...mode].join(', ');
}
