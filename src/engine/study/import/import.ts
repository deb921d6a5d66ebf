import { realpathSync } from 'node:fs';
import { InputError } from '../../errors.ts';
import type { Files } from '../../files.ts';
import { unreadable } from '../../folder.ts';
import { findLibraries, importLibraries } from '../../library/import.ts';
import type { Store } from '../../store/store.ts';
import { counted } from '../../text.pure.ts';
import { bundleImporter } from '../bundle/import.ts';
import type { Imported, Importer } from './importer.ts';
import { referenceImporter } from './reference/importer.ts';
import { importTrajectories, trajectoryImporter } from './trajectories.ts';

const MOST_WARNINGS = 200;

const libraryImporter: Importer = {
  reads: 'library folders',
  recognises: (path) => findLibraries(path).length > 0,
  run: importLibraries,
};

/** The first that recognises a path reads it. The last takes any. */
const IMPORTERS: Importer[] = [bundleImporter, referenceImporter, libraryImporter, trajectoryImporter];

export async function importPath(store: Store, typed: string): Promise<Imported> {
  let path: string;
  try {
    path = realpathSync(typed);
  } catch (error) {
    throw unreadable(typed, error);
  }
  const importer = IMPORTERS.find((each) => each.recognises(path)) ?? trajectoryImporter;
  return checked(await importer.run(store, path), typed, IMPORTERS);
}

/** Trajectories from files that were handed over, as by a drop on the window. */
export function importFiles(store: Store, files: Files): Imported {
  const byName = new Map(Array.from(files, ([name, { bytes }]) => [name.normalize(), bytes]));
  const names = [...byName.keys()].sort();
  const found = importTrajectories(store, { names, read: (name) => byName.get(name) });
  return checked(found, names.length === 1 ? names.join() : 'those files', [trajectoryImporter]);
}

function checked(found: Partial<Imported>, what: string, importers: readonly Importer[]): Imported {
  const { studies = [], rollouts = [], lessons = [], outcomes } = found;
  const all = [...new Set(found.warnings)];
  const warnings = all.slice(0, MOST_WARNINGS);
  if (all.length > MOST_WARNINGS)
    warnings.push(`And ${counted(all.length - MOST_WARNINGS, 'more warning')}.`);
  if (studies.length || rollouts.length || lessons.length)
    return { studies, rollouts, lessons, outcomes, warnings };

  const known = `Tackroom reads ${importers.map(({ reads }) => reads).join('; ')}. Text must be UTF-8.`;
  throw new InputError(
    [`Nothing could be imported from ${what}.`, ...(all.length ? warnings : [known])].join('\n'),
  );
}
