import colors from 'picocolors';
import { reportOf } from '../engine/study/report/report.ts';
import { withStudy } from './store.ts';
import { type GlobalOptions, print } from './terminal/output.ts';
import { reportText } from './terminal/study.ts';

export function run(options: GlobalOptions, id: string): Promise<void> {
  return withStudy(options, id, (store, study) =>
    print(options, reportOf(store, study), (report) => [
      ...reportText(report),
      colors.dim(
        [
          'This is no exact replication. Tackroom departs from the reference release:',
          ...report.departures,
        ].join('\n- '),
      ),
    ]),
  );
}
