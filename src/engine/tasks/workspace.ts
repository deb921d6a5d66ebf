import type { Project } from './project.ts';

/** What a rollout leaves to be graded. Each is a `ResultKind` in `method/results/`. */
export type ResultName = 'output' | 'change';

/** How a task lays out its sandbox, and what counts as its result. A study pins it. */
export interface Workspace {
  /** Where the inputs lie, relative to the working folder. Empty for that folder itself. */
  inputs: string;
  result: ResultName;
  /** For a `change`. */
  project?: Project;
}

export const USUAL_WORKSPACE: Workspace = { inputs: 'inputs', result: 'output' };
