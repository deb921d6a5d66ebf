import { InputError } from '../errors.ts';
import { textFiles } from '../files.ts';
import { type Harness, sameHarness } from '../harness/harness.pure.ts';
import { harnessFrom } from '../harness/normalize.ts';
import { formatProblem, type Problem } from '../harness/problem.pure.ts';
import { type SurfaceName, SURFACES } from '../harness/surface.pure.ts';
import { validate } from '../harness/validate.pure.ts';
import { newId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { putTextTree, readTextTree } from '../store/trees.ts';
import { clip } from '../text.pure.ts';
import type { Change } from './changes.ts';
import { applyChange } from './enforce.ts';
import { type Lesson, WORDING, wordingOf } from './lesson.ts';
import { findLibrary, freeName, hasLibrary, makeLibrary } from './libraries.ts';
import { addedPassages, withFields } from './passages.ts';
import { insertRetirement, retiredParts, retirementsOver } from './retirements.ts';
import { findLesson, findLessons } from './rows.ts';
import type { Content } from './strip.ts';
import { insertLesson, insertVersion, isGraded, type Origin } from './versions.ts';

const FIELD_LIMIT = 20_000;
const REASON_LIMIT = 1000;

/** What a curator can set. Whatever is left out stays as it is. */
export interface Revision extends Partial<Content> {
  owner?: string;
  expires?: number | null;
}

export function needReason(reason: string): string {
  const text = reason.trim();
  if (text && text.length <= REASON_LIMIT) return text;
  throw new InputError(`Give a reason of up to ${REASON_LIMIT} characters. It is kept in the audit log.`);
}

/** `from` is the version that the curator was looking at, so that nobody's edit is overwritten unseen. */
export function editLesson(
  store: Store,
  id: string,
  { reason, from, ...revision }: Revision & { reason: string; from?: number },
): string | null {
  return applyChange(store, { kind: 'edit', reason: needReason(reason) }, (change) => {
    const lesson = findLesson(store, id);
    if (from !== undefined && from !== lesson.version) {
      throw new InputError(
        `Lesson ${lesson.id} is now at version ${lesson.version}, and this edit began from ${from}. Open it again.`,
      );
    }
    revise(change, lesson, revision, reason.trim());
  });
}

function revise(
  change: Change,
  lesson: Lesson,
  revision: Revision,
  reason: string,
  afterGrading = false,
): void {
  const { store } = change;
  const before = { ...wordingOf(lesson), files: readTextTree(store, lesson.harness) };
  const after = checkRevision(store, lesson, before, revision);
  if (WORDING.some((field) => after[field] !== before[field]) || !sameHarness(after.files, before.files)) {
    const authorship = { reason, curated: true, afterGrading: afterGrading || isGraded(store, lesson.id) };
    change.setLesson(lesson.id, { version: insertVersion(store, lesson.id, { ...after, ...authorship }) });
  }
  change.setLesson(lesson.id, { owner: revision.owner?.trim(), expires: revision.expires });
}

/** Problems that a lesson had already, as an imported one may, do not stand in the way of an edit. */
export function checkRevision(
  store: Store,
  lesson: Pick<Lesson, 'id' | 'library' | 'surface' | 'baseHarness'>,
  before: Content,
  revision: Revision,
): Content {
  const surface = SURFACES[lesson.surface];
  const tidy = (text?: string): string | undefined =>
    text?.replace(/\r\n?/g, '\n').replaceAll('\0', '').trim();
  const wording = wordingOf(
    Object.fromEntries(WORDING.map((field) => [field, tidy(revision[field]) ?? before[field]])),
  );
  if (!wording.cue || !wording.lesson) throw new InputError('A lesson needs a cue and advice. Fill both in.');
  const long = WORDING.find((field) => revision[field] !== undefined && wording[field].length > FIELD_LIMIT);
  if (long) throw new InputError(`The ${long} is over the limit of ${FIELD_LIMIT} characters. Shorten it.`);

  const read = revision.files
    ? harnessFrom(surface, textFiles(revision.files))
    : { harness: before.files, problems: [] };
  const nameOf = ({ path, rule }: Problem): string => `${path} ${rule}`;
  const known = new Set(validate(surface, before.files).map(nameOf));
  const problems = [
    ...read.problems,
    ...validate(surface, read.harness).filter((problem) => !known.has(nameOf(problem))),
  ];
  if (problems.length)
    throw new InputError(['This harness is not valid:', ...problems.map(formatProblem)].join('\n  '));

  const base = readTextTree(store, lesson.baseHarness);
  const held = new Set(addedPassages(base, withFields(before.files, before)).map(({ key }) => key));
  const added = addedPassages(base, withFields(read.harness, wording)).filter(({ key }) => !held.has(key));
  for (const retirement of retirementsOver(store, lesson.library).filter(
    (each) => each.lesson !== lesson.id,
  )) {
    const retired = new Set(retiredParts(store, retirement).map(({ key }) => key));
    const copy = added.find(({ key }) => retired.has(key));
    if (copy) {
      throw new InputError(
        `${copy.path.replace(/^:/, 'The ')} repeats text that was retired with lesson ${retirement.lesson} (${retirement.reason}). Change it, or restore that lesson.`,
      );
    }
  }
  return { ...wording, files: read.harness };
}

export interface Draft extends Revision, Pick<Origin, 'library' | 'domain'> {
  surface: SurfaceName;
  base: Harness;
  /** The step that it is written from. */
  source?: Pick<Origin, 'task' | 'taskHash' | 'run' | 'adopted' | 'rollout' | 'step' | 'scripted'>;
}

/** Adds a curator's own lesson, making its library if need be. It counts as reviewed. */
export function writeLesson(
  store: Store,
  { surface, base, source, ...draft }: Draft,
): { id: string; change: string | null } {
  const id = newId();
  const domain = draft.domain.trim();
  if (!domain) throw new InputError('Name the domain whose tasks this lesson is for.');
  const change = applyChange(store, { kind: 'write', reason: '' }, (change) => {
    const library = hasLibrary(store, draft.library.trim())
      ? draft.library.trim()
      : freeName(store, draft.library);
    makeLibrary(change, library);
    const origin = {
      task: null,
      scripted: false,
      ...source,
      id,
      library,
      domain,
      surface,
      baseHarness: putTextTree(store, base),
    };
    const content = checkRevision(store, origin, { ...wordingOf({}), files: base }, draft);
    insertLesson(store, origin);
    insertVersion(store, id, { ...content, curated: true, afterGrading: isGraded(store, id) });
    change.made(library, id);
    change.setLesson(id, { approved: 1, owner: draft.owner?.trim(), expires: draft.expires });
  });
  return { id, change };
}

export function reviewLessons(store: Store, ids: readonly string[], approved: boolean): string | null {
  return applyChange(store, { kind: 'review', reason: '' }, (change) => {
    for (const { id } of findLessons(store, ids)) change.setLesson(id, { approved: Number(approved) });
  });
}

/** Sets the owner or the expiry of many lessons at once. */
export function assignLessons(
  store: Store,
  ids: readonly string[],
  { owner, expires }: Pick<Revision, 'owner' | 'expires'>,
): string | null {
  return applyChange(store, { kind: 'edit', reason: '' }, (change) => {
    for (const { id } of findLessons(store, ids)) change.setLesson(id, { owner: owner?.trim(), expires });
  });
}

export function moveLessons(store: Store, ids: readonly string[], to: string): string | null {
  return applyChange(store, { kind: 'move', reason: '' }, (change) => {
    const library = findLibrary(store, to);
    for (const { id, state } of findLessons(store, ids)) {
      if (state === 'retired')
        throw new InputError(
          `Lesson ${id} is retired, and guards its library against copies. Restore it before moving it.`,
        );
      change.setLesson(id, { library });
    }
  });
}

/** The survivor gains the evidence of its duplicates. They stop being offered, but nothing of theirs is refused. */
export function mergeLessons(
  store: Store,
  survivor: string,
  duplicates: readonly string[],
  reason: string,
): string | null {
  const why = needReason(reason);
  return applyChange(store, { kind: 'merge', reason: why }, (change) => {
    const [kept, ...others] = findLessons(store, [survivor, ...duplicates]);
    if (!kept || others.length === 0)
      throw new InputError('A merge needs the lesson to keep, and at least one other.');
    for (const { id, state, library, domain, contaminated } of [kept, ...others]) {
      if (state === 'retired') throw new InputError(`Lesson ${id} is retired. Restore it, or leave it out.`);
      if (contaminated)
        throw new InputError(`Lesson ${id} is contaminated, and would pass that on. Leave it out.`);
      if (library !== kept.library || domain !== kept.domain) {
        throw new InputError(
          `Lesson ${id} is in another library or domain than ${kept.id}. Merge only within one.`,
        );
      }
    }
    const evidence = [...new Set([kept, ...others].map((lesson) => lesson.evidence).filter(Boolean))].join(
      '\n\n',
    );
    const graded = others.some(({ id }) => isGraded(store, id));
    revise(change, kept, { evidence: clip(evidence, FIELD_LIMIT - 100) }, why, graded);
    for (const { id } of others) {
      change.setLesson(id, {
        retirement: insertRetirement(store, { lesson: id, mergedInto: kept.id, reason: why }),
      });
    }
  });
}

/** Keeps the lessons of a task run from ever being offered, since its rollouts may have seen an answer key. */
export function markContaminated(store: Store, run: number, reason: string): void {
  applyChange(store, { kind: 'flag', reason }, (change) => {
    for (const { id } of store.all<{ id: string }>('SELECT id FROM lessons WHERE run = ?', run)) {
      change.setLesson(id, { contaminated: 1 });
    }
  });
}
