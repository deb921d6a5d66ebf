import colors from 'picocolors';
import { InputError } from '../engine/errors.ts';
import { formatScore, formatSeconds, formatTokens, formatUsd } from '../engine/figures.pure.ts';
import { progressOf } from '../engine/study/progress.ts';
import { type Outcome, outcomesOf } from '../engine/study/report/outcomes.ts';
import { talliedRuns } from '../engine/study/tally.ts';
import { taskRunsOf } from '../engine/study/task-runs.ts';
import { type JobView, summaryOf, type TaskView, viewOf } from '../engine/study/view.ts';
import { suggest } from '../engine/suggest.ts';
import { counted } from '../engine/text.pure.ts';
import { withStudy } from './store.ts';
import { type GlobalOptions, plain, print, printJson } from './terminal/output.ts';
import { statusLine } from './terminal/progress.ts';
import { heading } from './terminal/study.ts';
import { table } from './terminal/table.ts';

export function run(options: GlobalOptions, id: string, task?: string): Promise<void> {
  return withStudy(options, id, (store, study) => {
    if (task !== undefined) {
      const view = viewOf(store, study, tasksNamed(taskRunsOf(store, study.id), task));
      return print(options, view, () => [
        heading(view),
        ...[...view.training, ...view.tasks].flatMap(ledgerText),
      ]);
    }
    if (options.json) return printJson(viewOf(store, study));

    print(options, outcomesOf(store, study, talliedRuns(store, study)), (outcomes) => [
      heading(summaryOf(study)),
      tasksText(outcomes),
      study.status === 'running' && statusLine(progressOf(store, study)),
      colors.dim(plain(`For one task's ledger: tackroom show ${study.id} ${outcomes[0]?.task ?? 'TASK'}`)),
    ]);
  });
}

/** The domain may be left off. */
function tasksNamed(runs: { task: string }[], typed: string): string[] {
  const tasks = [...new Set(runs.map(({ task }) => task))];
  const named = tasks.filter((task) => `/${task}`.toLowerCase().endsWith(`/${typed.toLowerCase()}`));
  if (named.length) return named;
  throw new InputError(`The study has no task "${typed}". ${suggest(typed, tasks)}`);
}

function tasksText(tasks: Outcome[]): string {
  return table(tasks, [
    { title: 'task', cell: ({ task }) => task },
    { title: 'arm', cell: ({ arm, seed }) => (seed === null ? arm : `${arm}, seed ${seed}`) },
    { title: 'status', cell: ({ status }) => status },
    {
      title: 'adopted',
      cell: ({ adopted, adoptedBy }) =>
        adoptedBy === 'fallback' ? `${adopted ?? ''} (stand-in)` : (adopted ?? ''),
    },
    {
      title: 'score',
      figure: true,
      cell: ({ score, contaminated }) => (contaminated ? 'contaminated' : formatScore(score)),
    },
    { title: 'stages', figure: true, cell: ({ stages }) => stages },
    {
      title: 'fell back',
      figure: true,
      cell: ({ fellBack }) => fellBack,
    },
    { title: 'tokens', figure: true, cell: ({ tokens }) => formatTokens(tokens) },
  ]);
}

type Line = JobView & { job: string; outcome: string; score?: number | null; remark?: string | null };

function ledgerText(run: TaskView): (string | false)[] {
  const { task, arm, seed, adopted, reason, offered, rollouts, stages, selections, reflection } = run;
  const rolloutLine = (rollout: TaskView['rollouts'][number]): Line => ({
    ...rollout,
    job: `rollout ${rollout.label}`,
    outcome: rollout.status,
    remark: rollout.error ?? rollout.gradingError ?? rollout.raised,
  });
  const stageLine = (stage: TaskView['stages'][number]): Line => ({
    ...stage,
    job: `stage ${stage.label}`,
    remark:
      stage.error ??
      stage.flagged[0] ??
      (offered.length ? `read ${stage.read.length} of ${counted(offered.length, 'lesson')}` : null),
  });

  const probes = new Map(rollouts.map((rollout) => [rollout.label, rollout]));
  const lines: Line[] = [
    ...rollouts.filter(({ label }) => !stages.some((stage) => stage.label === label)).map(rolloutLine),
    ...stages.flatMap((stage) => [
      stageLine(stage),
      ...[probes.get(stage.label) ?? []].flat().map(rolloutLine),
    ]),
    ...selections.map((selection) => ({
      ...selection,
      job: selection.label,
      outcome: selection.chosen ?? 'failed',
    })),
    ...(reflection
      ? [
          {
            ...reflection,
            job: 'reflect',
            remark: reflection.lesson ? `lesson ${reflection.lesson}` : reflection.notes,
          },
        ]
      : []),
  ];
  return [
    colors.bold(plain([task, arm, seed !== null && `seed ${seed}`].filter(Boolean).join(' · '))),
    table(lines, [
      { title: 'job', cell: ({ job }) => job },
      { title: 'id', cell: ({ id }) => id.slice(0, 8) },
      { title: 'outcome', cell: ({ outcome }) => outcome },
      { title: 'score', figure: true, cell: ({ score }) => (score === undefined ? '' : formatScore(score)) },
      { title: 'tokens', figure: true, cell: ({ tokens }) => formatTokens(tokens) },
      { title: 'cost', figure: true, cell: ({ usd }) => formatUsd(usd) },
      { title: 'time', figure: true, cell: ({ seconds }) => formatSeconds(seconds) },
      { title: '', cell: ({ remark }) => remark ?? '' },
    ]),
    plain(run.decisions.map((decision) => `- ${decision.reason}`).join('\n')),
    adopted !== null && plain(`Adopted ${adopted}. ${reason ?? ''}`),
  ];
}
