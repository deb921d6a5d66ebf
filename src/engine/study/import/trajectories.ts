import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { sum } from '../../collections.pure.ts';
import { InputError } from '../../errors.ts';
import { FOLDER_LIMITS } from '../../folder.ts';
import type { Store } from '../../store/store.ts';
import { assemble, type Source } from '../../trajectory/formats/assemble.ts';
import { saveTrajectory } from '../../trajectory/formats/save.ts';
import { ImportFolder } from './folder.ts';
import type { Imported, Importer } from './importer.ts';

/** The files of a folder that are looked into. One that is named on its own may be called anything. */
const CANDIDATE = /\.(jsonl?|ndjson|atif|txt|log)$/i;

export const trajectoryImporter: Importer = {
  reads: 'ATIF v1.x, OpenCode run logs and exports, and Codex exec and rollout logs',
  recognises: () => true,
  run: (store, path) => importTrajectories(store, sourceAt(path)),
};

export function importTrajectories(store: Store, source: Source): Partial<Imported> {
  const warnings: string[] = [];
  const rollouts = new Set<string>();
  // All are read before any is stored, so that an import that is refused leaves nothing behind.
  for (const trajectory of [...assemble(source, (warning) => warnings.push(warning))]) {
    if (!trajectory.steps.length) {
      warnings.push(`${trajectory.name}: it holds no steps.`);
      continue;
    }
    store.write(() => {
      const id = saveTrajectory(store, trajectory);
      store.run('INSERT OR IGNORE INTO imports VALUES (?, ?, ?)', id, trajectory.name, trajectory.format);
      rollouts.add(id);
    });
  }
  return { rollouts: [...rollouts], warnings };
}

function sourceAt(path: string): Source {
  const whole = statSync(path).isDirectory();
  const folder = new ImportFolder(whole ? path : dirname(path));
  const names = whole ? folder.walk().filter((name) => CANDIDATE.test(name)) : [basename(path)];
  if (whole && sum(names.map((name) => folder.stat(name)?.size ?? 0)) > FOLDER_LIMITS.mebibytes * 2 ** 20) {
    throw new InputError(
      `${path} holds more than ${FOLDER_LIMITS.mebibytes} MiB of logs, which is the limit. Import a part of it.`,
    );
  }
  return { names, read: (name) => folder.read(name) };
}
