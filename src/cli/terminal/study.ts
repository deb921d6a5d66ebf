import colors from 'picocolors';
import type { Section } from '../../engine/study/report/page.pure.ts';
import type { Report } from '../../engine/study/report/report.ts';
import { factsOf, summarySections } from '../../engine/study/report/sections.ts';
import { hasEnded } from '../../engine/study/studies.ts';
import type { StudySummary } from '../../engine/study/view.ts';
import { plain } from './output.ts';
import { table } from './table.ts';

export function heading(study: Omit<StudySummary, 'arms'>): string {
  const resumable = study.status !== 'running' && !hasEnded(study);
  return [
    `${colors.bold(plain(study.name))} · ${plain(factsOf(study))}`,
    study.reason && plain(study.reason),
    resumable && `To go on: tackroom resume ${study.id}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function reportText(report: Report, sections: Section[] = summarySections(report)): string[] {
  return [
    heading(report),
    report.warnings.map((warning) => colors.yellow(`! ${plain(warning)}`)).join('\n'),
    ...sections.filter(({ plots }) => !plots).map(sectionText),
  ];
}

function sectionText({ title, table: figures, notes = [] }: Section): string {
  const columns = figures?.columns.map((column, index) => ({
    ...column,
    cell: (row: string[]) => row[index] ?? '',
  }));
  return [
    colors.bold(plain(title)),
    ...(figures && columns ? [table(figures.rows, columns)] : []),
    ...notes.map((note) => plain(figures ? note : `- ${note}`)),
  ].join('\n');
}
