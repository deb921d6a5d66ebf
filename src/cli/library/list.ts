import type { Lesson } from '../../engine/library/lesson.ts';
import { listLessons } from '../../engine/library/lessons.ts';
import { withStore } from '../store.ts';
import { type GlobalOptions, print } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';

export function run(options: GlobalOptions & { library?: string; domain?: string }): Promise<void> {
  return withStore(options, (store) => print(options, listLessons(store, options), lessonsText));
}

function lessonsText(lessons: Lesson[]): string[] {
  if (lessons.length === 0) return ['No lessons here yet. A study with a harness2 arm adds them.'];
  return [
    table(lessons, [
      { title: 'id', cell: ({ id }) => id },
      { title: 'library', cell: ({ library }) => library },
      { title: 'domain', cell: ({ domain }) => domain },
      { title: 'state', cell: ({ state, scripted }) => (scripted ? `${state} (scripted)` : state) },
      { title: 'cue', cell: ({ cue }) => cue },
    ]),
  ];
}
