import type { Files } from '../files.ts';
import type { ContainerRecipe, Workspace } from './workspace.ts';

/** The public part of a task: all that an agent or a stage may see. */
export interface Task {
  /** `<domain>/<task>` */
  id: string;
  domain: string;
  prompt: string;
  /** Read on demand. Tasks that share their inputs share this function, so that those are read once. */
  inputs: () => Promise<Files>;
  /** Only where it is not the usual one. */
  workspace?: Workspace;
  /** A study builds this, and pins the outcome in the workspace. */
  container?: ContainerRecipe;
  /** Why it cannot be run here, as a clause. */
  unsupported?: string;
}
