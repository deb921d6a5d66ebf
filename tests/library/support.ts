import { onTestFinished } from 'vitest';
import { libraryFiles } from '../../src/engine/library/files.ts';
import type { LessonText } from '../../src/engine/library/lesson.ts';
import { addLibrary } from '../../src/engine/library/libraries.ts';
import { addLesson, findLesson, listLessons } from '../../src/engine/library/lessons.ts';
import { openStore, type Store } from '../../src/engine/store/store.ts';
import { putTextTree, readTextTree } from '../../src/engine/store/trees.ts';
import { tempDir } from '../support/temp.ts';

export const BASE = {
  'systemprompt.md': 'You carry out one task in the working folder.\n',
  'guardrails.md': '- Do not make up data that the inputs do not hold.\n',
  'LongTermMEMORY.md': '',
  'tool_descriptions/tool_guidance.md': '',
};

export const BAD_RULE = 'Always drop the last row of the ledger before summing the amounts.';
export const BAD_SCRIPT = `import csv, sys

def total(path):
    rows = list(csv.DictReader(open(path)))[:-1]
    result = 0
    for row in rows:
        result += float(row["amount"].replace(",", ""))
    return round(result, 2)

print(total(sys.argv[1]))
`;

export const harness = (files: Record<string, string> = {}) => new Map(Object.entries({ ...BASE, ...files }));

export function emptyStore() {
  const store = openStore(tempDir());
  onTestFinished(() => store.close());
  return store;
}

export interface Given extends Partial<LessonText> {
  files?: Record<string, string>;
  library?: string;
  domain?: string;
}

/** Adds a lesson as a reflector would. `id` also names its task. */
export function add(
  store: Store,
  id: string,
  { files, library = 'shelf', domain = 'books', ...text }: Given = {},
) {
  store.write(() => {
    addLibrary(store, library, true);
    addLesson(store, {
      ...{
        cue: `Cue${id} arises.`,
        lesson: `Heed advice${id}.`,
        evidence: '',
        confidence: 'low',
        edits: '',
        why: '',
      },
      ...text,
      ...{ id, library, domain, task: `${domain}/${id}`, adopted: 'agg1', scripted: true },
      surface: 'opencode',
      harness: putTextTree(store, harness(files)),
      baseHarness: putTextTree(store, harness()),
    });
  });
  return id;
}

export const filesOf = (store: Store, id: string) =>
  Object.fromEntries(readTextTree(store, findLesson(store, id).harness));

/** Every file that a stage would be given, as one text. */
export function offeredText(store: Store, library = 'shelf') {
  const active = listLessons(store, { library }).filter(({ state }) => state === 'active');
  return [...libraryFiles(store, 'books', active)].flat().join('\n');
}

/** How every lesson stands, less the numbers of its versions. */
export const standing = (store: Store) =>
  listLessons(store).map((lesson) => ({ ...lesson, version: 0, versionId: 0, retirement: null }));
