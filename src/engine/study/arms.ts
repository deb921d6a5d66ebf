import { type Arm, METHOD_NAMES } from '../method/arm.ts';
import { METHODS } from '../method/methods.ts';
import type { StudyFile } from './spec.ts';

/** Each arm with every setting filled in. `trainingTasks` is the size of the train split. */
export function resolveArms(file: StudyFile, trainingTasks: number): Arm[] {
  const spec = file.value;
  const names = new Set<string>();
  return spec.arms.map((entry, index) => {
    const given = typeof entry === 'string' ? { method: entry } : entry;
    const method = given.method ?? METHOD_NAMES.find((known) => known === given.name) ?? 'harness2';
    const {
      name = method,
      k = spec.k,
      mode = spec.mode,
      ablate = [],
      library = spec.library,
      reads = 'domain',
    } = given;
    const trains = METHODS[method].train !== undefined;

    const problem = [
      names.has(name) && `Two arms are called "${name}". Name one, as in { name: deep, method: ${method} }.`,
      trains &&
        !trainingTasks &&
        `${method} searches the train split, so the study needs select: { split: test }.`,
      reads !== 'domain' && !library && `To read "${reads}" lessons, name the library that holds them.`,
      ablate.includes('composition') && method !== 'harness2' && 'Only harness2 can do without composition.',
    ].find(Boolean);
    if (problem) throw file.mistake(['arms', index], problem);

    names.add(name);
    return {
      name,
      method,
      k,
      mode,
      ablate,
      library: library ?? null,
      reads,
      trainingTasks: trains ? trainingTasks : 0,
    };
  });
}
