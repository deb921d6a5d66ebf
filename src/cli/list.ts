import { listStudies } from '../engine/study/studies.ts';
import { type StudySummary, summaryOf } from '../engine/study/view.ts';
import { withStore } from './store.ts';
import { type GlobalOptions, print } from './terminal/output.ts';
import { table } from './terminal/table.ts';

export function run(options: GlobalOptions): Promise<void> {
  return withStore(options, (store) => print(options, listStudies(store).map(summaryOf), listText));
}

function listText(studies: StudySummary[]): string[] {
  if (studies.length === 0)
    return ['No studies yet. Try `tackroom demo`, or `tackroom init` for one of your own.'];
  // Swedish dates are ISO dates, in local time.
  const time = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'short' });
  return [
    table(studies, [
      { title: 'id', cell: ({ id }) => id },
      { title: 'name', cell: ({ name }) => name },
      { title: 'status', cell: ({ status }) => status },
      { title: 'arms', cell: ({ arms }) => arms.map(({ name }) => name).join(', ') },
      { title: 'solver', cell: ({ solver, scripted }) => (scripted ? `${solver} (scripted)` : solver) },
      { title: 'started', cell: ({ createdAt }) => time.format(new Date(createdAt)) },
    ]),
  ];
}
