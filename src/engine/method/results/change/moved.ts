import { posix } from 'node:path';
import type { Listed, Sandbox } from '../../../sandbox/sandbox.ts';
import { FOLDERS_AT_ONCE, MOST_ENTRIES, type Survey, type Versions } from './survey.ts';

/** A file moved to where no change reaches would be removed and written nowhere, so it stays where it was. */
export async function keepingMoved(sandbox: Sandbox, found: Survey, known: Versions): Promise<Survey> {
  if (found.removed.length === 0) return found;
  const hidden = await filesBelow(sandbox, found.excluded);
  const byHash = new Map(hidden.map(({ path, hash }) => [hash, path]));
  const byName = new Map(
    hidden.map(({ path }) => [posix.basename(path).replace(/\.(gz|bz2|xz|zip)$/, ''), path]),
  );

  const [removed, kept]: [string[], Survey['skipped']] = [[], []];
  for (const path of found.removed) {
    const to = byHash.get(known.get(path)?.blob ?? '') ?? byName.get(posix.basename(path));
    if (to)
      kept.push({ path, reason: `it was moved to ${to}, which no change can hold, so it is not removed` });
    else removed.push(path);
  }
  return { ...found, removed, skipped: [...kept, ...found.skipped] };
}

async function filesBelow(sandbox: Sandbox, roots: readonly Listed[]): Promise<Listed[]> {
  const [files, folders]: [Listed[], string[]] = [[], []];
  for (let entries = roots; ; entries = await sandbox.list(folders.splice(0, FOLDERS_AT_ONCE))) {
    for (const entry of entries) {
      if (entry.kind === 'folder') folders.push(entry.path);
      else files.push(entry);
    }
    if (folders.length === 0 || files.length > MOST_ENTRIES) return files;
  }
}
