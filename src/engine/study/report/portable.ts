import type { Store } from '../../store/store.ts';
import { Mask, withoutAddress, withoutGraderOutput } from '../bundle/mask.ts';
import type { Study } from '../studies.ts';
import { type Report, reportOf, type ReportOptions } from './report.ts';

/**
 * A report to hand on. It leaves out what a bundle does, so it is the same wherever the study is imported:
 * this machine's folders and keys, and what a grader printed.
 */
export function portableReport(store: Store, study: Study, options: ReportOptions = {}): Report {
  const mask = new Mask(store, study);
  const report = reportOf(store, study, options, (error) => mask.text(withoutGraderOutput(error)));
  return {
    ...report,
    reason: report.reason && mask.text(withoutAddress(report.reason)),
    conditions: report.conditions.map((line) => mask.text(line)),
  };
}

/** As it is saved. A run's number means something only in one data folder. */
export function withoutRuns(report: Report): Omit<Report, 'outcomes'> & { outcomes: object[] } {
  return { ...report, outcomes: report.outcomes.map(({ run, ...outcome }) => outcome) };
}
