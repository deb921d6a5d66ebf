import colors from 'picocolors';
import { unifiedDiff } from '../../engine/harness/diff.ts';
import { findLesson } from '../../engine/library/lessons.ts';
import { readTextTree } from '../../engine/store/trees.ts';
import { withStore } from '../store.ts';
import { type GlobalOptions, plain, print } from '../terminal/output.ts';

export function run(options: GlobalOptions, id: string): Promise<void> {
  return withStore(options, (store) => {
    const lesson = findLesson(store, id);
    const harness = readTextTree(store, lesson.harness);
    const diff = unifiedDiff(readTextTree(store, lesson.baseHarness), harness);
    const section = (title: string, text: string): string | false =>
      text !== '' && `${colors.bold(title)}\n${plain(text).trimEnd()}`;

    print(options, { ...lesson, files: Object.fromEntries(harness), diff }, () => [
      plain(
        [lesson.id, lesson.library, lesson.task, lesson.state, lesson.scripted && 'scripted']
          .filter(Boolean)
          .join(' · '),
      ),
      section('Cue', lesson.cue),
      section('Lesson', lesson.lesson),
      section('Evidence', lesson.evidence),
      section('Confidence', lesson.confidence),
      section('What each edit did', lesson.edits),
      section('Its harness against the base', diff),
    ]);
  });
}
