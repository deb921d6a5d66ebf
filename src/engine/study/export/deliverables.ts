import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../errors.ts';
import { listFolder, writeFolder } from '../../folder.ts';
import type { Store } from '../../store/store.ts';
import { readTree } from '../../store/trees.ts';
import { findStudy } from '../studies.ts';

/** Where each benchmark's own grader looks for a run's files, from the top of its checkout. */
const LAYOUTS: Partial<Record<string, (run: string, task: string) => string>> = {
  lab: (run, task) => `results/${run}/${task}/output`,
  jobbench: (run, task) => `dataset/${task}/model_output/${run}`,
};

/** Writes what each arm and seed adopted. A task that delivered nothing gets an empty folder, to be scored 0. */
export async function exportDeliverables(store: Store, typed: string, dir: string): Promise<void> {
  const { id, manifest } = findStudy(store, typed);
  const layout = LAYOUTS[manifest.suiteFormat] ?? ((run, task) => `${run}/${task}`);
  const adopted = store.all<{ arm: string; seed: number | null; task: string; output: string }>(
    `SELECT r.arm, r.seed, r.task, j.output FROM task_runs r JOIN run_jobs rj ON rj.run = r.id JOIN jobs j ON j.id = rj.job
     WHERE r.study = ? AND j.kind = 'rollout' AND j.label = r.adopted AND j.output IS NOT NULL ORDER BY r.id`,
    id,
  );
  if (adopted.length === 0) throw new InputError(`Study ${id} has adopted no result yet. Let it run first.`);
  if (existsSync(dir) && listFolder(dir).length)
    throw new InputError(`${dir} is not empty. Name a new or empty folder.`);

  for (const { arm, seed, task, output } of adopted) {
    const run = [id, encodeURIComponent(arm), ...(seed === null ? [] : [`seed${seed}`])].join('-');
    const folder = layout(run, task);
    if (folder.split(/[/\\]/).includes('..')) throw new InputError(`The task ${task} cannot name a folder.`);
    await writeFolder(join(dir, folder), readTree(store, output));
  }
}
