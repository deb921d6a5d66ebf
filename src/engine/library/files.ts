import { under } from '../files.ts';
import { inventory, SURFACES } from '../harness/surface.pure.ts';
import type { Store } from '../store/store.ts';
import { readTextTree } from '../store/trees.ts';
import type { Step } from '../trajectory/step.pure.ts';
import type { Lesson } from './lesson.ts';

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Each lesson's folder is named after its task, and after its id too where that is not enough. */
function withFolders(lessons: readonly Lesson[]): [string, Lesson][] {
  const folders = new Map<string, Lesson>();
  for (const lesson of lessons) {
    const slug = (lesson.task ?? lesson.id).replace(/[/\\]/g, '__');
    folders.set(folders.has(slug) ? `${slug}-${lesson.id}` : slug, lesson);
  }
  return [...folders].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** A library as a stage sees it: an index, and a folder for each lesson with its whole harness. */
export function libraryFiles(store: Store, domain: string, lessons: readonly Lesson[]): Map<string, string> {
  if (lessons.length === 0) return new Map();
  const index = [
    `# Library — ${domain}`,
    'Lessons from earlier tasks. Open the EXPERIENCE.md of any whose cue fits.',
  ];
  const files = new Map<string, string>();

  for (const [folder, lesson] of withFolders(lessons)) {
    const harness = readTextTree(store, lesson.harness);
    const components = inventory(SURFACES[lesson.surface], harness);
    index.push(
      `## \`harnesses/${folder}/\``,
      `- harness: ${components}\n- why: ${oneLine(lesson.why)}\n- cue: ${oneLine(lesson.cue)}`,
    );
    files.set(`harnesses/${folder}/EXPERIENCE.md`, experienceOf(lesson, components));
    for (const [path, text] of under(`harnesses/${folder}/harness`, harness)) files.set(path, text);
  }
  return files.set('INDEX.md', `${index.join('\n\n')}\n`);
}

function experienceOf(lesson: Lesson, components: string): string {
  const keys = ['cue', 'lesson', 'evidence', 'confidence'] as const;
  const sections = [
    `# ${lesson.task ?? lesson.id}`,
    `- adopted: \`${lesson.adopted ?? ''}\`\n- components: ${components}`,
    lesson.why && `## Why this was chosen\n\n${lesson.why}`,
    lesson.edits && `## What each edit did\n\n${lesson.edits}`,
    `## Transferable lesson\n\n${keys.map((key) => `- **${key}**: ${lesson[key]}`).join('\n')}`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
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
