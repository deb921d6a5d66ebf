import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../../errors.ts';
import { type Files, textOf } from '../../files.ts';
import { listFolder, writeFolder } from '../../folder.ts';
import { guessSurface } from '../../harness/folder.ts';
import { projectFiles } from '../../harness/project.ts';
import { exportLibraries } from '../../library/export.ts';
import type { Store } from '../../store/store.ts';
import { readTree } from '../../store/trees.ts';
import { type BundleChoices, exportBundle } from '../bundle/export.ts';
import { findRollout } from '../rollouts.ts';
import { exportAtif } from './atif.ts';
import { exportDeliverables } from './deliverables.ts';

/** The text of one file, which may also go to stdout; the files of a folder; or what writes itself to a path. */
export type Export = string | Files | ((path: string) => Promise<unknown>);

export interface ExportOptions extends BundleChoices {
  onWarning(line: string): void;
}

/** Each is given an id as it was typed. */
export const EXPORTERS = {
  atif: (store, id) => exportAtif(store, findRollout(store, id)),
  harness: exportHarness,
  project(store, id) {
    const files = exportHarness(store, id);
    return projectFiles(
      guessSurface(files),
      new Map(Array.from(files, ([path, { bytes }]) => [path, textOf(bytes)])),
    );
  },
  deliverables: (store, id) => (dir) => exportDeliverables(store, id, dir),
  library: (store, id) => (dir) => exportLibraries(store, id, dir),
  bundle: (store, id, options) => async (path) => {
    for (const warning of await exportBundle(store, id, options, path)) options.onWarning(warning);
  },
} satisfies Record<string, (store: Store, id: string, options: ExportOptions) => Export>;

export type ExportFormat = keyof typeof EXPORTERS;

/** A file must be new, and a folder new or empty, so that nothing is lost. */
export async function writeExport(path: string, content: Export): Promise<void> {
  if (typeof content === 'function') {
    await content(path);
    return;
  }
  if (typeof content !== 'string') {
    if (existsSync(path) && listFolder(path).length) {
      throw new InputError(`${path} is not empty. Name a new or empty folder.`);
    }
    return writeFolder(path, content);
  }
  if (existsSync(path)) throw new InputError(`${path} exists already. Remove it, or name another file.`);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { flag: 'wx' });
  } catch (error) {
    throw new InputError(`Cannot write ${path} (${messageOf(error)}). Choose a place that you can write to.`);
  }
}

function exportHarness(store: Store, id: string): Files {
  const { harness, label } = findRollout(store, id);
  if (harness) return readTree(store, harness);
  throw new InputError(`No harness is on record for ${label}. Choose a rollout of a study.`);
}
