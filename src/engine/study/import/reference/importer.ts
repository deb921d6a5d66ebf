import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { findLibraries, importLibraries } from '../../../library/import.ts';
import type { Store } from '../../../store/store.ts';
import { counted } from '../../../text.pure.ts';
import { ImportFolder } from '../folder.ts';
import type { Imported, Importer } from '../importer.ts';
import { saveSweep } from './study.ts';
import { findSummaries, readSweeps } from './sweeps.ts';
import { NO_TRAJECTORY } from './task.ts';

export const referenceImporter: Importer = {
  reads: 'run folders of the reference release',
  recognises(path) {
    const folder = folderAt(path);
    return folder !== null && findSummaries(folder).length > 0;
  },
  async run(store, path) {
    const folder = folderAt(path) ?? new ImportFolder(path);
    const warnings: string[] = [];
    const warn = (warning: string): void => void warnings.push(warning);
    const sweeps = readSweeps(folder, warn);
    const studies = sweeps.map((sweep) => saveSweep(store, folder, sweep, warn));
    const found = studies.map((study) => contentsOf(store, study));
    const library = findLibraries(folder.root).length ? await importLibraries(store, folder.root) : undefined;

    const parts = [...found, { rollouts: [], lessons: [], warnings: [], ...library }];
    return {
      studies,
      rollouts: parts.flatMap(({ rollouts }) => rollouts),
      lessons: [...new Set(parts.flatMap(({ lessons }) => lessons))],
      warnings: [...warnings, ...parts.flatMap((part) => part.warnings)],
    };
  },
};

function folderAt(path: string): ImportFolder | null {
  if (statSync(path).isDirectory()) return new ImportFolder(path);
  return basename(path) === 'summary.json' ? new ImportFolder(dirname(path)) : null;
}

/** Only the rollouts that have a trajectory count as imported. */
function contentsOf(store: Store, study: string): Omit<Imported, 'studies'> {
  const jobs = store.all<{ id: string; kind: string; lesson: string | null; blank: number }>(
    `SELECT j.id, j.kind, j.result ->> 'lesson' AS lesson, s.title = ? AS blank
     FROM jobs j JOIN attempts a ON a.job = j.id JOIN steps s ON s.trajectory = a.trajectory AND s.seq = 1
     WHERE j.study = ? ORDER BY a.id`,
    ...[NO_TRAJECTORY, study],
  );
  const rollouts = jobs.filter(({ kind }) => kind === 'rollout');
  const blank = rollouts.filter(({ blank }) => blank).length;
  const warning =
    `Study ${study}: ${blank} of ${counted(rollouts.length, 'rollout')} left no trajectory in this folder. ` +
    'If a folder above it holds the whole run, import that.';
  return {
    rollouts: rollouts.flatMap(({ id, blank }) => (blank ? [] : id)),
    lessons: jobs.flatMap(({ lesson }) => lesson ?? []),
    warnings: blank ? [warning] : [],
  };
}
