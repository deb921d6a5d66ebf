import { z } from 'zod';
import { changes } from '../changes.ts';
import { offThread } from '../off-thread.ts';
import { procedure } from '../procedure.ts';
import type * as FolderWork from '../work/folders.ts';

const folders = offThread<typeof FolderWork>('folders');

export const system = {
  info: procedure.handler(({ context }) => ({ dataDir: context.store.dir })),

  changes: procedure.handler(({ context, signal }) => changes(context.store, signal)),

  browse: procedure
    .input(z.object({ path: z.string().optional() }))
    .handler(({ context, input }) => folders.browse(context.store, input.path)),
};
