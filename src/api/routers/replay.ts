import { z } from 'zod';
import { compareTrees } from '../../engine/study/compare/files.ts';
import { findRollout } from '../../engine/study/rollouts.ts';
import { OutageError } from '../../engine/errors.ts';
import type { Store } from '../../engine/store/store.ts';
import { catalogOf } from '../../engine/study/compare/catalog.ts';
import { findStudy, listStudies } from '../../engine/study/studies.ts';
import { MOST_LANES } from '../../engine/trajectory/align.pure.ts';
import { addNote, editNote, removeNote } from '../../engine/trajectory/notes.ts';
import { TEXT_FIELDS } from '../../engine/trajectory/step.pure.ts';
import { changes } from '../changes.ts';
import { offThread } from '../off-thread.ts';
import { procedure } from '../procedure.ts';
import { startsStudies } from '../runner.ts';
import type * as ReplayWork from '../work/replay.ts';

const work = offThread<typeof ReplayWork>('replay');
const PARSING_SECONDS = 20;
const parsing = offThread<typeof ReplayWork>('replay', {
  seconds: PARSING_SECONDS,
  message: `This file was still being read after ${PARSING_SECONDS} seconds. Save it, and open it in another program.`,
});
const start = startsStudies<typeof ReplayWork>('replay');

const lanes = <Lane extends z.ZodType>(lane: Lane): z.ZodArray<Lane> =>
  z.array(lane).max(MOST_LANES, `At most ${MOST_LANES} lanes can be compared at once. Remove some.`);
const step = z.object({ trajectory: z.string(), seq: z.int().min(1) });
const text = step.extend({ field: z.enum(TEXT_FIELDS) });
const known = z.object({ version: z.string().nullable(), settled: z.record(z.string(), z.int().min(0)) });

const notes = {
  add: procedure
    .input(step.extend({ text: z.string() }))
    .handler(({ context, input }) => addNote(context.store, input)),
  edit: procedure
    .input(z.object({ id: z.int(), text: z.string() }))
    .handler(({ context, input }) => editNote(context.store, input.id, input.text)),
  remove: procedure
    .input(z.object({ id: z.int() }))
    .handler(({ context, input }) => removeNote(context.store, input.id)),
};

/** The id of a study's first rollout, once that has begun. */
async function firstRollout(store: Store, study: string, signal?: AbortSignal): Promise<string> {
  const changed = changes(store, signal);
  while (!(await changed.next()).done) {
    const { status, reason } = findStudy(store, study);
    const rollout = catalogOf(store, study)[0]?.rollouts[0];
    if (rollout) return rollout.id;
    if (status !== 'running') throw new OutageError(reason ?? 'The fork ended before its first step.');
  }
  throw new OutageError('The fork goes on under Studies.');
}

export const replay = {
  studies: procedure.handler(({ context }) =>
    listStudies(context.store).map(({ id, name, createdAt, manifest }) => ({
      id,
      name,
      createdAt,
      scripted: manifest.scripted,
    })),
  ),
  catalog: procedure
    .input(z.object({ study: z.string() }))
    .handler(({ context, input }) => work.catalogOf(context.store, input.study)),
  imports: procedure.handler(({ context }) => work.listImports(context.store)),
  import: procedure
    .input(z.object({ files: z.array(z.object({ path: z.string(), bytes: z.instanceof(Blob) })) }))
    .handler(({ context, input }) => work.importDropped(context.store, input.files)),
  atif: procedure
    .input(z.object({ id: z.string() }))
    .handler(({ context, input }) => work.atif(context.store, input.id)),
  removeImport: procedure
    .input(z.object({ id: z.string() }))
    .handler(({ context, input }) => work.removeImport(context.store, input.id)),

  headers: procedure
    .input(z.object({ ids: lanes(z.string()) }))
    .handler(({ context, input }) => input.ids.map((id) => findRollout(context.store, id))),
  compare: procedure
    .input(z.object({ ids: lanes(z.string()), known: known.optional() }))
    .handler(({ context, input }) => work.compare(context.store, input.ids, input.known)),

  step: procedure
    .input(step)
    .handler(({ context, input }) => work.readStep(context.store, input.trajectory, input.seq)),
  range: procedure
    .input(text.extend({ start: z.int().min(0), length: z.int().min(1) }))
    .handler(({ context, input }) => work.readRange(context.store, input)),
  wholeText: procedure
    .input(text)
    .handler(({ context, input }) => work.wholeText(context.store, input.trajectory, input.seq, input.field)),
  request: procedure
    .input(step)
    .handler(({ context, input }) => work.request(context.store, input.trajectory, input.seq)),
  wholeRequest: procedure
    .input(step)
    .handler(({ context, input }) => work.wholeRequest(context.store, input.trajectory, input.seq)),
  network: procedure
    .input(step)
    .handler(({ context, input }) => work.network(context.store, input.trajectory, input.seq)),
  notes,
  search: procedure
    .input(
      z.object({
        text: z.string(),
        trajectories: lanes(z.string()).optional(),
        cursor: z.string().nullish(),
      }),
    )
    .handler(({ context, input }) => work.searchSteps(context.store, input)),

  fork: procedure
    .input(
      z.object({
        trajectory: z.string(),
        step: z.int().min(1),
        harness: z.map(z.string(), z.string()).optional(),
        model: z
          .string()
          .trim()
          .regex(/^[^/]+\/./, 'Name the model as provider/model.')
          .optional(),
      }),
    )
    .handler(async ({ context: { store }, input, signal }) =>
      firstRollout(store, await start.fork(store, input), signal),
    ),

  files: procedure
    .input(z.object({ trees: lanes(z.string().nullable()) }))
    .handler(({ context, input }) => compareTrees(context.store, input.trees)),
  documents: procedure
    .input(z.object({ path: z.string(), blobs: lanes(z.string().nullable()) }))
    .handler(({ context, input }) => parsing.documents(context.store, input.path, input.blobs)),
  file: procedure
    .input(z.object({ blob: z.string() }))
    .handler(({ context, input }) => work.file(context.store, input.blob)),
};
