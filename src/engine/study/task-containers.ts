import { InputError } from '../errors.ts';
import type { SandboxPin } from '../sandbox/index.ts';
import type { Task } from '../tasks/task.ts';
import type { ContainerRecipe, OwnContainer } from '../tasks/workspace.ts';
import type { Plan } from './plan.ts';

export const NEEDS_DOCKER =
  'These tasks run in images of their own, which needs Docker or Podman. Start one, and set sandbox.type to docker.';

const tasksOf = ({ runs }: Plan): Task[] => [...new Set(runs.map(({ task }) => task))];

/** By task id. */
export function recipesOf(plan: Plan): Map<string, ContainerRecipe> {
  return new Map(tasksOf(plan).flatMap(({ id, container }) => (container ? [[id, container]] : [])));
}

/** Builds the images of the tasks that have their own, ahead of the run. A rerun's are pinned already. */
export async function pinContainers(
  plan: Plan,
  sandbox: SandboxPin,
  onNotice: (line: string) => void,
): Promise<Map<string, OwnContainer>> {
  const recipes = recipesOf(plan);
  if (recipes.size === 0) return new Map();
  if (sandbox.type !== 'docker') throw new InputError(NEEDS_DOCKER);
  return (await import('../sandbox/docker/task-images.ts')).pinTaskImages(recipes, onNotice);
}
