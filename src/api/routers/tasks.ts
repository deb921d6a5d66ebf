import { z } from 'zod';
import { forgetSuite, listSuites } from '../../engine/tasks/registry.ts';
import { offThread } from '../off-thread.ts';
import { procedure } from '../procedure.ts';
import { typedFolder } from '../typed-folder.ts';
import type * as TaskWork from '../work/tasks.ts';

const work = offThread<typeof TaskWork>('tasks');
const PARSING_SECONDS = 20;
const parsing = offThread<typeof TaskWork>('tasks', {
  seconds: PARSING_SECONDS,
  message: `This file was still being read after ${PARSING_SECONDS} seconds. Open it in another program.`,
});

const suite = z.string();
const task = z.object({ suite, task: z.string() });
const file = task.extend({ path: z.string() });

const newTask = z.object({
  suite,
  domain: z.string(),
  name: z.string(),
  prompt: z.string(),
  inputs: z.array(z.file()),
  grading: z.object({ file: z.enum(['check.py', 'rubric.yaml']), text: z.string() }).nullable(),
});

export const tasks = {
  suites: procedure.handler(({ context }) => listSuites(context.store)),

  add: procedure.input(z.object({ folder: typedFolder })).handler(async ({ context, input }) => {
    await work.addSuite(context.store, input.folder);
    return input.folder;
  }),

  forget: procedure
    .input(z.object({ suite }))
    .handler(({ context, input }) => forgetSuite(context.store, input.suite)),

  list: procedure
    .input(z.object({ suite }))
    .handler(({ context, input }) => work.list(context.store, input.suite)),

  get: procedure.input(task).handler(({ context, input }) => work.publicPart(context.store, input)),

  input: procedure.input(file).handler(({ context, input }) => parsing.inputFile(context.store, input)),

  results: procedure
    .input(task)
    .handler(({ context, input }) => work.taskResults(context.store, input.suite, input.task)),

  // These two alone give out grading material. The page calls them only once the user has asked to see it.
  reveal: procedure.input(task).handler(({ context, input }) => work.gradingPart(context.store, input)),

  revealFile: procedure
    .input(file)
    .handler(({ context, input }) => parsing.gradingFile(context.store, input)),

  write: procedure.input(newTask).handler(async ({ context, input: { suite, inputs, ...texts } }) => {
    const attached = await Promise.all(
      inputs.map(async (input) => ({ name: input.name, bytes: new Uint8Array(await input.arrayBuffer()) })),
    );
    return work.write(context.store, suite, {
      ...texts,
      inputs: attached.map(({ name, bytes }) => [name, { bytes }]),
    });
  }),
};
