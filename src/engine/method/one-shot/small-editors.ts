import { z } from 'zod';
import { SURFACES } from '../../harness/surface.pure.ts';
import { readTextTree } from '../../store/trees.ts';
import { type Extract, extractInputs, type Observed } from '../observe.ts';
import type { TaskRun } from '../task-run.ts';
import { isSpecificTo } from './copying.ts';
import { callsToMake, changesOnOffer, type Editing } from './editor.ts';
import { type Edits, withEdits } from './edits.ts';
import { addedText, inputSections, lessonSection, taskSection } from './evidence.ts';
import { factsSection, shapeSection } from './facts.ts';
import { irregularitiesSection } from './irregularities.ts';
import { type Deeds, type OneShot, prose, sentence } from './run.ts';

const INPUT_CHARACTERS = 500;
const SHORT_INPUT_LINES = 4;
const MAX_STEPS = 3;
const CODE = /\.(py|js|ts|sh)$/;

/** A small model adds one skill. Its scripts would not run. */
export function smallProposer(run: TaskRun, editing: Editing): Promise<OneShot> {
  const runs = [...editing.bases, ...triedIn(editing.pool)];
  return (editing.domainOnly || runs.length === 0 ? domainProposer : methodProposer)(run, editing, runs);
}

/** Asked to write a way of working, a small model gives platitudes. So it chooses among written procedures. */
async function methodProposer(run: TaskRun, editing: Editing, runs: Observed[]): Promise<OneShot> {
  const { store, prompts } = run.study;
  const fitting = proceduresFor(await inputsOf(run), runs);
  const tried = editing.pool.flatMap(({ edit }) => [...readTextTree(store, edit.harness).keys()]);
  const untried = fitting.filter((name) => !tried.some((path) => path.includes(`/${name}/`)));
  const procedures = new Map(
    (untried.length ? untried : fitting).map((name) => {
      const [fault = '', ...steps] = prompts.render(`stage/small/procedures/${name}`).split(/\n+/);
      return [name, { fault, steps }];
    }),
  );

  const facts = await factsSection(run, runs);
  const answer = z.object({ procedure: z.enum([...procedures.keys()]) });
  const shot: OneShot<z.infer<typeof answer>> = {
    evidence: [await shapeSection(run, runs), facts],
    question: prompts.render('stage/small/invariant', {
      procedures: Array.from(procedures, ([name, { fault }]) => `- ${name}: ${fault}`).join('\n'),
    }),
    answer,
    act({ procedure: name }) {
      const skill = { name, when: whenFor(run), steps: procedures.get(name)?.steps ?? [] };
      return deeds(
        run,
        editing,
        { skills: [skill] },
        `${facts.text}\n\nChose the written procedure ${name}.`,
      );
    },
  };
  return shot;
}

/** The names of those in `stage/small/procedures/` that could apply to such work. */
function proceduresFor(inputs: readonly Extract[], runs: readonly Observed[]): string[] {
  if (runs.some(({ extracts }) => extracts.some(({ path }) => CODE.test(path))))
    return ['list-cases', 'run-examples'];
  const isLong = inputs.some(({ text }) => text.trim().split('\n').length > SHORT_INPUT_LINES);
  return [isLong ? 'quote-lines' : 'check-back', 'use-program'];
}

const inputsOf = (run: TaskRun): Promise<Extract[]> =>
  run.task.workspace.project ? Promise.resolve([]) : extractInputs(run);

/** It first says what is easy to overlook, and only then is held to a form. */
async function domainProposer(run: TaskRun, editing: Editing, runs: Observed[]): Promise<OneShot> {
  const { store, prompts } = run.study;
  const inputs = await inputsOf(run);
  const answer = z.object({ steps: z.array(sentence(200)).min(1).meta({ maxItems: MAX_STEPS }) });
  const shot: OneShot<z.infer<typeof answer>> = {
    evidence: [
      taskSection(run),
      ...(await inputSections(run, INPUT_CHARACTERS)),
      await factsSection(run, runs),
      ...editing.lessons.slice(0, 1).map((lesson) => lessonSection(store, lesson)),
      await irregularitiesSection(inputs),
    ],
    diagnosis: prompts.render('stage/small/domain'),
    question: prompts.render('stage/small/skill'),
    answer,
    act({ steps }, diagnosis) {
      const general = steps.filter((step) => !inputs.some(({ text }) => isSpecificTo(text, step)));
      const skill = { name: `${run.task.domain} pitfalls`, when: whenFor(run), steps: general };
      return deeds(run, editing, { skills: general.length ? [skill] : [] }, diagnosis);
    },
  };
  return shot;
}

const whenFor = ({ task }: TaskRun): string => `A task in ${task.domain}`;

/** A small model composes by choosing. An edit whose trial delivered nothing, or a faulty result, is not on offer. */
export async function smallComposer(run: TaskRun, editing: Editing): Promise<OneShot> {
  const { store, prompts } = run.study;
  const pool = editing.pool.filter(
    ({ rollout }) => !rollout || (rollout.extracts.length > 0 && !rollout.objection),
  );
  const changes = changesOnOffer(run, { ...editing, pool, lessons: [] });
  const choices = [...changes.keys(), 'none'];

  const answer = z.object({ why: prose(160), take: z.array(z.enum(choices)).min(1).meta({ maxItems: 2 }) });
  const shot: OneShot<z.infer<typeof answer>> = {
    evidence: [
      taskSection(run),
      await factsSection(run, [...editing.bases, ...triedIn(editing.pool)]),
      ...pool.map(({ edit }) => ({
        title: `Candidate ${edit.label}`,
        text: addedText(store, editing.original, edit.harness),
      })),
    ],
    question: prompts.render('stage/small/compose', { names: choices.join(', ') }),
    answer,
    act({ why, take }) {
      const taken = [...new Set(take)].filter((label) => changes.has(label));
      const notes = taken.length ? `${why}\n\nTook the changes of ${taken.join(', ')}.` : why;
      return deeds(run, editing, { take: taken.flatMap((label) => changes.get(label) ?? []) }, notes);
    },
  };
  return shot;
}

const triedIn = (pool: Editing['pool']): Observed[] => pool.flatMap(({ rollout }) => rollout ?? []);

function deeds(
  { study }: TaskRun,
  { original, present }: Editing,
  edits: Partial<Edits>,
  notes: string,
): Deeds {
  const all = { remove: [], take: [], skills: [], scripts: [], rules: [], ...edits };
  const harness = withEdits(SURFACES[study.executor.surface], original, all, study.pinned);
  return { calls: callsToMake(present, harness), notes };
}
