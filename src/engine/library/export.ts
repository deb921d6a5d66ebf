import { join } from 'node:path';
import { groupBy } from '../collections.pure.ts';
import { InputError } from '../errors.ts';
import { textFiles, under } from '../files.ts';
import { writeFolder } from '../folder.ts';
import { resolveId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { clearEarlierExport } from './earlier-export.ts';
import { indexPage, lessonFolders, slugOf, withFolders } from './files.ts';
import { listLessons } from './lessons.ts';
import { findLibrary, hasLibrary } from './libraries.ts';
import { recordOf, SIDECAR } from './record.ts';

/**
 * Writes a library in the reference layout, with a sidecar for all that the layout cannot say. `typed` is its name,
 * or a study's id; if that study filled several libraries, each gets a folder in `dir`.
 */
export async function exportLibraries(
  store: Store,
  typed: string,
  dir: string,
): Promise<{ libraries: string[]; lessons: number }> {
  const libraries = librariesNamed(store, typed);
  let lessons = 0;
  for (const name of libraries) {
    lessons += await exportLibrary(
      store,
      name,
      libraries.length > 1 ? join(dir, slugOf(name.replace(/^.*?\//, ''))) : dir,
    );
  }
  return { libraries, lessons };
}

function librariesNamed(store: Store, typed: string): string[] {
  const isStudy = store.get('SELECT 1 FROM studies WHERE instr(id, lower(?)) = 1', typed.trim());
  if (hasLibrary(store, typed) || !isStudy) return [findLibrary(store, typed)];
  const study = resolveId(
    store,
    { table: 'studies', noun: 'study', remedy: '`tackroom list` shows them.' },
    typed,
  );
  const rows = store.all<{ library: string }>(
    `SELECT DISTINCT library FROM lessons l JOIN task_runs r ON r.id = l.run WHERE r.study = @study AND NOT withdrawn
       -- A copy of a library points to the same runs, but came later.
       AND l.rowid = (SELECT min(rowid) FROM lessons WHERE run = l.run) ORDER BY library`,
    { study },
  );
  if (rows.length === 0)
    throw new InputError(`Study ${study} kept no lessons, so it has no library to export.`);
  return rows.map(({ library }) => library);
}

/** Only lessons that a stage may be offered become plain files, since the reference reads every one that it finds. */
async function exportLibrary(store: Store, name: string, dir: string): Promise<number> {
  const { review } = store.one<{ review: number }>('SELECT review FROM libraries WHERE name = ?', name);
  const offered = listLessons(store, { library: name }).filter(
    ({ state, approved, contaminated }) => state === 'active' && !contaminated && (approved || !review),
  );
  const mode =
    offered.length > 0 && offered.every(({ adopted }) => /^c\d+$/.test(adopted ?? '')) ? 'seq' : 'agg';

  const files = new Map<string, string>();
  const folders = new Map<string, string>();
  const taken = new Set<string>();
  for (const [domain, lessons] of groupBy(offered, (lesson) => lesson.domain)) {
    const slug = taken.has(slugOf(domain).toLowerCase()) ? `${slugOf(domain)}-${taken.size}` : slugOf(domain);
    taken.add(slug.toLowerCase());
    const own = lessonFolders(store, lessons);
    own.files.set(
      'INDEX.md',
      indexPage(
        domain,
        'Lessons from earlier tasks. Open the EXPERIENCE.md of any whose cue fits.',
        own.entries.sort(),
      ),
    );
    for (const [path, text] of under(`${mode}/${slug}`, own.files)) files.set(path, text);
    for (const [folder, { id }] of withFolders(lessons))
      folders.set(id, `${mode}/${slug}/harnesses/${folder}`);
  }
  const record = recordOf(store, name, folders);
  files.set(SIDECAR, `${JSON.stringify(record, null, 2)}\n`);

  await clearEarlierExport(store, name, dir);
  await writeFolder(dir, textFiles(files));
  return record.lessons.length;
}
