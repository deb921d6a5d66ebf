import { z } from 'zod';
import { SURFACE_NAMES } from '../../engine/harness/surface.pure.ts';
import {
  draftOf,
  findHarness,
  listHarnesses,
  renameHarness,
  setNote,
  setPins,
  versionsOf,
} from '../../engine/study/harnesses/saved.ts';
import { offThread } from '../off-thread.ts';
import { procedure } from '../procedure.ts';
import { startsStudies } from '../runner.ts';
import { typedFolder } from '../typed-folder.ts';
import type * as HarnessWork from '../work/harnesses.ts';

const work = offThread<typeof HarnessWork>('harnesses');
const start = startsStudies<typeof HarnessWork>('harnesses');

const id = z.string();
const name = z.string().trim().min(1, 'Give it a name.').max(100, 'A name may have 100 characters.');
const note = z.string().trim().max(2000, 'A note may have 2,000 characters.');
const surface = z.enum(SURFACE_NAMES);
const pins = z.array(z.string());
const edits = z.array(z.object({ path: z.string().min(1), text: z.string().nullable() }));

/** As pairs, since the page's cache cannot tell one Map from another. */
const files = z.array(z.tuple([z.string(), z.string()])).transform((pairs) => new Map(pairs));

export const harnesses = {
  list: procedure.handler(({ context }) => listHarnesses(context.store)),

  adopted: procedure.handler(({ context }) => work.listAdopted(context.store)),

  get: procedure.input(z.object({ id })).handler(({ context: { store }, input }) => {
    const saved = findHarness(store, input.id);
    return { ...saved, versions: versionsOf(store, saved.id) };
  }),

  tree: procedure
    .input(z.object({ id }))
    .handler(({ context, input }) => work.storedHarness(context.store, input.id)),

  lineage: procedure
    .input(z.object({ tree: id }))
    .handler(({ context, input }) => work.lineageOf(context.store, input.tree)),

  create: procedure
    .input(z.object({ name, surface }))
    .handler(({ context, input }) => work.createFromStock(context.store, input.name, input.surface)),

  copy: procedure
    .input(z.object({ name, tree: id, pins }))
    .handler(({ context, input }) => work.createFromTree(context.store, input.name, input.tree, input.pins)),

  open: procedure
    .input(z.object({ folder: typedFolder }))
    .handler(({ context, input }) => work.importHarness(context.store, input.folder)),

  export: procedure
    .input(z.object({ surface, files, folder: typedFolder, name, layout: z.enum(['harness', 'project']) }))
    .handler(({ context, input }) => work.writeOut(context.store, input)),

  draft: procedure.input(z.object({ id })).handler(({ context, input }) => draftOf(context.store, input.id)),

  keepDraft: procedure
    .input(z.object({ id, edits }))
    .handler(({ context, input }) => work.keepDraft(context.store, input.id, input.edits)),

  save: procedure
    .input(z.object({ id, edits }))
    .handler(({ context, input }) => work.saveEdits(context.store, input.id, input.edits)),

  annotate: procedure
    .input(z.object({ id, version: z.int(), note }))
    .handler(({ context, input }) => setNote(context.store, input.id, input.version, input.note)),

  pin: procedure
    .input(z.object({ id, pins }))
    .handler(({ context, input }) => setPins(context.store, input.id, input.pins)),

  rename: procedure
    .input(z.object({ id, name }))
    .handler(({ context, input }) => renameHarness(context.store, input.id, input.name)),

  remove: procedure
    .input(z.object({ id }))
    .handler(({ context, input }) => work.deleteHarness(context.store, input.id)),

  probe: procedure
    .input(
      z.object({
        harness: id,
        edit: files,
        parent: id,
        suite: z.string(),
        task: z.string(),
        model: z.string(),
        runs: z.int().min(1).max(10),
      }),
    )
    .handler(({ context, input }) => start.createProbe(context.store, input)),

  probes: procedure
    .input(z.object({ id }))
    .handler(({ context, input }) => work.listProbes(context.store, input.id)),

  prove: procedure
    .input(z.object({ surface, files }))
    .handler(({ context, input }) => work.prove(context.store, input.surface, input.files)),

  prompt: procedure
    .input(z.object({ surface, files }))
    .handler(({ context, input }) => work.prompt(context.store, input.surface, input.files)),
};
