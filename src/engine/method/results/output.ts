import type { ResultKind } from './result.ts';

/** The files in `output/`. */
export const output: ResultKind = {
  async prepare({ sandbox, task }) {
    await sandbox.exec(`mkdir -p ${task.workspace.inputs} output`, { timeoutMs: 30_000 });
  },
  collect: ({ sandbox }) => sandbox.collect('output'),
};
