import colors from 'picocolors';
import { formatPoints, formatScore, formatTokens, formatUsd } from '../../engine/figures.pure.ts';
import type { Difference, Report } from '../../engine/study/report/report.ts';
import type { StudySummary } from '../../engine/study/view.ts';
import { counted } from '../../engine/text.pure.ts';
import { plain } from './output.ts';
import { table } from './table.ts';

export function heading(study: Omit<StudySummary, 'arms'>): string {
  const { id, name, status, reason, solver, scripted, sandbox } = study;
  const resumable = !['running', 'done', 'partial'].includes(status);
  const facts = [id, status, scripted ? `${solver} (scripted)` : solver, `${sandbox} sandbox`];
  return [
    `${colors.bold(plain(name))} · ${plain(facts.join(' · '))}`,
    reason && plain(reason),
    resumable && `To go on: tackroom resume ${id}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function reportText(report: Report): string[] {
  const arms = table(report.arms, [
    { title: 'arm', cell: (arm) => arm.arm },
    ...(['requested', 'completed', 'delivered', 'graded'] as const).map((title) => ({
      title,
      figure: true,
      cell: (arm: Report['arms'][number]) => arm[title],
    })),
    { title: 'mean of graded', figure: true, cell: (arm) => formatScore(arm.mean) },
    { title: 'missing as 0', figure: true, cell: (arm) => formatScore(arm.meanWithMissing) },
    { title: 'tokens', figure: true, cell: (arm) => formatTokens(arm.tokens) },
    { title: 'cost', figure: true, cell: (arm) => formatUsd(arm.usd) },
  ]);
  const edits = report.arms
    .filter(({ stages }) => Object.values(stages).some(Boolean))
    .map(
      ({ arm, stages }) =>
        `${arm} stages: ${stages.edited} edited, ${stages.kept} kept, ${stages.fellBack} fell back.`,
    );
  return [
    heading(report),
    report.warnings.map((warning) => colors.yellow(`! ${plain(warning)}`)).join('\n'),
    arms,
    plain([...report.differences.map(differenceText), ...edits].join('\n')),
  ];
}

function differenceText({ arm, against, n, mean, low, high }: Difference): string {
  if (mean === null) return `${arm} against ${against}: no task was graded in both.`;
  const gap = `${arm} against ${against}: ${formatPoints(mean)} points over ${counted(n, 'paired task')}`;
  if (low === null || high === null) return `${gap}, too few for an interval.`;
  const verdict = low > 0 || high < 0 ? '' : ' The data cannot tell them apart.';
  return `${gap} (95% interval ${formatPoints(low)} to ${formatPoints(high)}).${verdict}`;
}
