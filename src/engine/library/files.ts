import { under } from '../files.ts';
import type { Harness } from '../harness/harness.pure.ts';
import { inventory, SURFACES } from '../harness/surface.pure.ts';
import { readText } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import { readTextTree } from '../store/trees.ts';
import { counted } from '../text.pure.ts';
import type { Step } from '../trajectory/step.pure.ts';
import { renderExperience } from './experience.ts';
import type { Lesson } from './lesson.ts';

/** So that the first page of the index takes about 1,500 tokens at most, whatever the size of the library. */
const FIRST_PAGE = 10;
const LATER_PAGES = 40;
/** Past this many lessons, a folder for each would be more files than a sandbox should take. It ends a page. */
const MOST_FOLDERS = FIRST_PAGE + 3 * LATER_PAGES;
const CUE_SHOWN = 400;

/** One segment of a path on any platform. */
export function slugOf(name: string): string {
  const slug = name
    .replace(/\s*[/\\]\s*/g, '__')
    .replace(/[<>:"|?*\p{Cc}]|^\.|[. ]$|(?<=^(?:con|prn|aux|nul|com\d|lpt\d))$/giu, '_');
  return Array.from(slug).slice(0, 60).join('') || 'unknown';
}

/** Each lesson's folder is named after its task, and after its id too where that is not enough. */
export function withFolders(lessons: readonly Lesson[]): [string, Lesson][] {
  const taken = new Set<string>();
  return lessons.map((lesson) => {
    const slug = slugOf(lesson.task ?? lesson.id);
    const folder = taken.has(slug.toLowerCase()) ? `${slug}-${lesson.id}` : slug;
    taken.add(folder.toLowerCase());
    return [folder, lesson];
  });
}

/** A folder for each lesson with its whole harness, and its entry for the index. */
export function lessonFolders(
  store: Store,
  lessons: readonly Lesson[],
): { entries: string[]; files: Map<string, string> } {
  const trees = new Map<string, Harness>();
  const files = new Map<string, string>();
  const entries = withFolders(lessons).map(([folder, lesson]) => {
    const harness = trees.get(lesson.harness) ?? readTextTree(store, lesson.harness);
    trees.set(lesson.harness, harness);
    const [root, components] = [`harnesses/${folder}`, inventory(SURFACES[lesson.surface], harness)];
    files.set(
      `${root}/EXPERIENCE.md`,
      renderExperience({ ...lesson, title: lesson.task ?? lesson.id }, components),
    );
    for (const [path, text] of under(`${root}/harness`, harness)) files.set(path, text);

    return `## \`${root}/\`\n- harness: ${components}\n- why: \`${root}/EXPERIENCE.md\`\n- cue: ${briefCue(lesson)}`;
  });
  return { entries, files };
}

export function indexPage(domain: string, introduction: string, entries: readonly string[]): string {
  return `${[`# Library — ${domain}`, introduction, ...entries].join('\n\n')}\n`;
}

function briefCue({ cue }: Lesson): string {
  const line = cue.replace(/\s+/g, ' ');
  return line.length > CUE_SHOWN ? `${line.slice(0, CUE_SHOWN).toWellFormed()}…` : line;
}

/** A lesson as one text: what its folder would hold, less the files that are the base's. */
function packed(store: Store, lesson: Lesson): string {
  const changed = store.all<{ path: string; blob: string }>(
    'SELECT path, blob FROM tree_files WHERE tree = ? EXCEPT SELECT path, blob FROM tree_files WHERE tree = ?',
    ...[lesson.harness, lesson.baseHarness],
  );
  const experience = renderExperience(
    { ...lesson, title: lesson.task ?? lesson.id },
    counted(changed.length, 'changed file'),
  );
  return [
    experience,
    ...changed.map(({ path, blob }) => `==> harness/${path} <==\n${readText(store, blob)}`),
  ].join('\n');
}

/**
 * A library as a stage sees it. The index keeps the order given, and runs on in further files if it is long.
 * The first lessons have a folder each. The rest are packed, with one file for each page of the index.
 */
export function libraryFiles(store: Store, domain: string, lessons: readonly Lesson[]): Map<string, string> {
  const { entries, files } = lessonFolders(store, lessons.slice(0, MOST_FOLDERS));
  for (let [page, from] = [1, 0]; from < lessons.length; page++) {
    const to = from + (page === 1 ? FIRST_PAGE : LATER_PAGES);
    if (from >= MOST_FOLDERS) {
      const [own, path] = [lessons.slice(from, to), `packed/${page}.md`];
      files.set(path, own.map((lesson) => packed(store, lesson)).join('\n\n'));
      entries.push(
        ...own.map(
          (lesson) => `## ${lesson.task ?? lesson.id}\n- in: \`${path}\`\n- cue: ${briefCue(lesson)}`,
        ),
      );
    }
    const more =
      to < lessons.length
        ? ` ${counted(lessons.length - to, 'more lesson')} follow in index/${page + 1}.md.`
        : '';
    const introduction = `Lessons from earlier tasks, most relevant first. Open the EXPERIENCE.md of any whose cue fits.${more}`;
    files.set(
      page === 1 ? 'INDEX.md' : `index/${page}.md`,
      indexPage(domain, introduction, entries.slice(from, to)),
    );
    from = to;
  }
  return files;
}

/** A lesson was read if a call that worked named its folder or printed its advice. The index alone does not count. */
export function lessonsReadIn(steps: readonly Step[], lessons: readonly Lesson[]): Lesson[] {
  const calls = steps.filter(({ kind, failed }) => kind === 'call' && !failed);
  const named = (folder: string, args = ''): boolean =>
    args
      .split(folder)
      .slice(1)
      .some((after) => !/^[\w-]/.test(after));
  return withFolders(lessons)
    .filter(([folder, { lesson }]) =>
      calls.some(({ args, output }) => named(folder, args) || output?.includes(`**lesson**: ${lesson}`)),
    )
    .map(([, lesson]) => lesson);
}
