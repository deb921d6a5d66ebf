import { runAgent } from '../executors/builtin/loop.ts';
import type { Tool } from '../executors/builtin/tool.ts';
import { WORKSPACE_TOOLS } from '../executors/builtin/workspace-tools.ts';
import type { Ending, Workplace } from '../executors/executor.ts';
import { type Files, under } from '../files.ts';
import type { Rejection } from '../jobs/attempts.ts';
import type { StageKind } from '../jobs/graph.pure.ts';
import { SandboxFileError } from '../sandbox/sandbox.ts';
import { putTree } from '../store/trees.ts';
import { attempt } from './attempt.ts';
import { markerIn } from './markers.ts';
import { type OneShot, runOneShot } from './one-shot/run.ts';
import type { TaskRun } from './task-run.ts';

export type Verdict<T> = { value: T; rejection?: never } | { rejection: Rejection };

/** One try of a stage. The second is told what was wrong with the first. */
export interface Round<T> {
  /** Goes into `context/`, beside the task's inputs. */
  files: Files;
  prompt(workplace: Workplace): Promise<string> | string;
  tools?: Tool[];
  /** The same round as one question, for a model that cannot work through files. It is judged alike. */
  oneShot?(workplace: Workplace): Promise<OneShot> | OneShot;
  judge(ending: Ending, workplace: Workplace): Promise<Verdict<T>> | Verdict<T>;
}

interface Stage<T> {
  job: string;
  kind: StageKind;
  /** What is kept as the stage's evidence. The inputs and the library are stored already. */
  evidence: Files;
  round(earlier: Rejection | null): Round<T>;
}

/** Runs a stage in a sandbox that holds its evidence and nothing else, with one corrective retry. */
export async function runStage<T>(run: TaskRun, stage: Stage<T>): Promise<Verdict<T>> {
  const { store } = run.study;
  store.write(() =>
    store.run('UPDATE jobs SET evidence = ? WHERE id = ?', putTree(store, stage.evidence), stage.job),
  );

  const first = await tryRound(run, stage, null);
  return first.rejection ? tryRound(run, stage, first.rejection) : first;
}

function tryRound<T>(run: TaskRun, stage: Stage<T>, earlier: Rejection | null): Promise<Verdict<T>> {
  const { prompts } = run.study;
  const round = stage.round(earlier);
  const correction = earlier && prompts.render('stage/correction', { problems: bullets(earlier.problems) });

  return attempt<Verdict<T>>(run, {
    job: stage.job,
    kind: stage.kind,
    round: earlier ? 2 : 1,
    async work(workplace) {
      const marked = markerIn(run.task, round.files);
      if (marked) {
        const text = `context/${marked} looks like a verifier's output, so no model was shown this evidence.`;
        workplace.recorder.add({ kind: 'notice', text, failed: true });
        return rejected(text);
      }
      try {
        await workplace.sandbox.write(under('context', round.files));
      } catch (error) {
        if (!(error instanceof SandboxFileError)) throw error;
        return rejected(`The evidence does not fit in the sandbox. ${error.message}`);
      }
      await workplace.sandbox.changes();
      const tools = [...WORKSPACE_TOOLS, ...(round.tools ?? [])];
      if (workplace.profile.stages === 'one-shot' && round.oneShot) {
        const ending = await runOneShot(await round.oneShot(workplace), { correction, tools }, workplace);
        return round.judge(ending, workplace);
      }
      const kept = earlier?.harness && prompts.render('stage/still-there');
      const agent = {
        name: 'main',
        system: prompts.render('stage/system'),
        prompt: [await round.prompt(workplace), correction, kept].filter(Boolean).join('\n\n'),
        tools,
      };
      return round.judge(await runAgent(agent, workplace), workplace);
    },
    lost: (why) => rejected(why),
  });
}

export function rejected(...problems: string[]): { rejection: Rejection } {
  return { rejection: { problems } };
}

const MOST_PROBLEMS = 30;

function bullets(problems: readonly string[]): string {
  const more = problems.length > MOST_PROBLEMS ? [`and ${problems.length - MOST_PROBLEMS} more`] : [];
  return [...problems.slice(0, MOST_PROBLEMS), ...more].map((problem) => `- ${problem}`).join('\n');
}
