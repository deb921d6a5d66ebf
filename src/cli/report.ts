import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { InputError, messageOf } from '../engine/errors.ts';
import type { ReportFormat } from '../engine/study/report/formats.ts';
import { portableReport, withoutRuns } from '../engine/study/report/portable.ts';
import type { Report, ReportOptions } from '../engine/study/report/report.ts';
import { allSections } from '../engine/study/report/sections.ts';
import { withStudy } from './store.ts';
import { type GlobalOptions, print } from './terminal/output.ts';
import { reportText } from './terminal/study.ts';

interface Options extends GlobalOptions, ReportOptions {
  format?: ReportFormat | 'text';
  output?: string;
}

export function run(options: Options, id: string): Promise<void> {
  return withStudy(options, id, async (store, study) => {
    const report = portableReport(store, study, options);
    const { format = 'text', output } = options;
    if (output !== undefined) return save(options, output, await asFile(report, options), study.id);
    if (format !== 'text' && !options.json) process.stdout.write(await asFile(report, options));
    else print(options, withoutRuns(report), () => reportText(report, allSections(report)));
  });
}

async function asFile(report: Report, { format, output = '' }: Options): Promise<string> {
  const { REPORT_FORMATS } = await import('../engine/study/report/formats.ts');
  const ending = extname(output).slice(1).toLowerCase();
  const found = Object.entries(REPORT_FORMATS).find(([name, { extension }]) =>
    format ? name === format : extension === ending,
  );
  if (!found)
    throw new InputError(
      'Name a file that ends in .html, .md, .csv or .json, or give one of those as --format.',
    );
  return found[1].write(report);
}

function save(options: GlobalOptions, path: string, text: string, id: string): void {
  // A report begins with its study's id, or as CSV with its columns.
  const opening = text.slice(
    0,
    text.startsWith('arm,') ? text.indexOf(',status') : text.indexOf(id) + id.length,
  );
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  const present = isFile ? readFileSync(path, 'utf8') : '';
  if (present && !present.startsWith(opening))
    throw new InputError(
      `${path} exists, and is not a report of this study. Remove it, or name another file.`,
    );
  try {
    writeFileSync(path, text);
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}. Choose another place.`);
  }
  print(options, { path }, () => [`Wrote ${path}.`]);
}
