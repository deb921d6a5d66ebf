import { groupBy, sum } from '../../collections.pure.ts';
import { describeProfile } from '../../models/profile.pure.ts';
import { counted, listed } from '../../text.pure.ts';
import { statementOf } from '../egress/statement.ts';
import { isImported, type Manifest } from '../manifest.ts';
import type { Spent, Traffic } from '../spend.ts';
import type { TalliedRun } from '../tally.ts';
import type { StudySummary } from '../view.ts';
import type { Outcome } from './outcomes.ts';

/** How Tackroom differs from the reference release, so that nobody takes a study for an exact replication. */
export const DEPARTURES = [
  'An outage is retried and then interrupts the study; it is never a result or a fallback.',
  'If no final delivers, or selection fails twice, a base rollout that delivered is adopted.',
  'A rollout that delivers nothing scores 0. So does one on which its checker raises an exception. Any other fault of the grader leaves it ungraded.',
  'Verdict markers are scanned for only in the benchmark suites that define them.',
  'WorkBuddy’s harnesses are not rendered as Jinja templates, so their text may hold any braces.',
  'The path that validates is the path installed. Frontmatter is YAML. Plugins must be shown to load.',
  'A proposal that holds values from its task is sent back once, then flagged and kept out of the library.',
  'Components can be pinned.',
  'Each editing and reflecting stage gets a computed contrast brief. The prompts are Tackroom’s own.',
  'A small model may get one-shot stages, which see clipped evidence and can make fewer kinds of edit.',
  'Where the selector has under five billion parameters, results are checked for plain faults and counted as votes before it is asked.',
] as const;

/** What a study ran on and under, from its manifest. */
export function conditionsOf(manifest: Manifest): string[] {
  const { tackroom, spec, models } = manifest;
  const roles = Object.entries(models).map(([role, model]) => `${role} ${model}`);
  const { turns, seconds } = spec.limits;
  return [
    isImported(manifest)
      ? 'The reference release ran and graded this, and Tackroom imported it. What its files do not record is unknown, such as the cost of most rollouts. Its cost of selection includes reflection.'
      : `Tackroom ${tackroom}, with the ${spec.executor} executor. A rollout had ${turns} turns and ${seconds} seconds.`,
    `Models: ${roles.join(', ')}.`,
    ...Object.entries(manifest.profiles ?? {}).map(([model, profile]) =>
      [
        `${model}: ${describeProfile(profile)}.`,
        profile.digest && `Weights: ${profile.digest}.`,
        ...profile.warnings,
      ]
        .filter(Boolean)
        .join(' '),
    ),
    ...(isImported(manifest) ? [] : statementOf(manifest)),
  ];
}

/** What had to be done to the models' requests and replies. */
export function repairsOf({ recovered, trimmed }: Traffic): string[] {
  return [
    recovered > 0 && `Recovered ${counted(recovered, 'tool call')} that came as text.`,
    trimmed > 0 && `Old output was trimmed ${counted(trimmed, 'time')} to fit a model's context.`,
  ].filter((line) => line !== false);
}

/** What a reader must know before trusting a study's numbers. */
export function warningsOf(
  study: StudySummary & Spent,
  tasks: readonly Outcome[],
  runs: readonly TalliedRun[],
): string[] {
  const stages = sum(tasks.map((task) => task.stages));
  const fellBack = sum(tasks.map((task) => task.fellBack));
  const flagged = sum(runs.map(({ tally }) => tally.stages.flagged));
  const standIns = tasks.filter(({ adoptedBy }) => adoptedBy === 'fallback').length;
  const unfinished = tasks.filter(({ adopted }) => adopted === null).length;
  const contaminated = tasks.filter((task) => task.contaminated);
  const fallbacks = `${fellBack.toLocaleString('en-US')} of ${counted(stages, 'editing stage')} fell back`;

  const raised = tasks.filter((task) => task.raised);

  return [
    checkerAlwaysRaised(tasks) &&
      'The checker raised an exception on every result, so the fault is probably its own. Mend it, and run `tackroom grade`.',
    fellBack * 2 > stages &&
      `${fallbacks}: the improver mostly made no valid edit, so this hardly tests the method.`,
    study.scripted &&
      'A scripted model played a part. The scores show that the engine works, and measure no model.',
    contaminated.length > 0 &&
      `Contaminated, and left out of every mean: ${counted(contaminated.length, 'result')} of ${listed([...new Set(contaminated.map(({ task }) => task))], 3)}.`,
    unfinished > 0 &&
      `${unfinished.toLocaleString('en-US')} of ${counted(tasks.length, 'task')} did not finish; the study is ${study.status}.`,
    fellBack > 0 && fellBack * 2 <= stages && `${fallbacks}.`,
    standIns > 0 && `In ${counted(standIns, 'task')} no final could be adopted, and a stand-in was.`,
    flagged > 0 && `${counted(flagged, 'edit')} kept values from the task after being sent back.`,
    ...study.arms
      .filter(({ reads }) => reads === 'leave-one-out')
      .map(
        ({ name }) =>
          `${name} is retrospective: it reads the lessons of later tasks, so keep it apart from online results.`,
      ),
    raised.length > 0 &&
      `${counted(raised.length, 'result')} scored 0 because the checker raised an exception, in ${listed([...new Set(raised.map(({ task }) => task))], 3)}. \`tackroom show ID TASK\` has the traceback.`,
    ...gradingFaults(tasks),
    study.estimated > 0 &&
      `${counted(study.estimated, 'reply', 'replies')} came without token counts; theirs are estimates.`,
  ].filter((warning) => warning !== false);
}

export function checkerAlwaysRaised(tasks: readonly Outcome[]): boolean {
  const checked = tasks.filter(({ delivered, score }) => delivered && score !== null);
  return checked.length > 0 && checked.every(({ raised }) => raised);
}

function gradingFaults(tasks: readonly Outcome[]): string[] {
  const faulty = tasks.filter(({ gradingError }) => gradingError !== null);
  return Array.from(
    groupBy(faulty, ({ gradingError }) => gradingError ?? ''),
    ([error, ungraded]) => {
      const names = [...new Set(ungraded.map(({ task }) => task))];
      return `Ungraded: ${listed(names, 3)}. ${error}`;
    },
  ).slice(0, 10);
}
