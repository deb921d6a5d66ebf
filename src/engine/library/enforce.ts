import { groupBy } from '../collections.pure.ts';
import { SURFACES } from '../harness/surface.pure.ts';
import type { Store } from '../store/store.ts';
import { readTextTree } from '../store/trees.ts';
import { type Carrier, carriersOfParts, type Scope } from './carriers.ts';
import { Change, type ChangeKind } from './changes.ts';
import type { Part } from './passage-index.ts';
import {
  insertRetirement,
  retiredParts,
  type Retirement,
  retirementsOver,
  selectRetirements,
} from './retirements.ts';
import { lessonById } from './rows.ts';
import { stripCopies } from './strip.ts';
import { authorshipOf, insertVersion, isGraded } from './versions.ts';

export interface Intent {
  kind: ChangeKind;
  reason: string;
  undoes?: string;
}

/**
 * Makes one change, whole or not at all, and with it all that follows. So this holds however lessons come and go:
 * no lesson in use has a copy of a retired part, unless a curator chose to keep it. Null if nothing changed.
 */
export function applyChange(store: Store, intent: Intent, make: (change: Change) => void): string | null {
  return store.write(() => {
    const change = new Change(store);
    make(change);
    settle(change);
    if (change.items.length === 0) return null;
    store.run(
      'INSERT INTO library_changes (id, kind, reason, undoes, at) VALUES (?, ?, ?, ?, ?)',
      ...[change.id, intent.kind, intent.reason, intent.undoes, Date.now()],
    );
    return change.id;
  });
}

function settle(change: Change): void {
  const { store } = change;
  const direct = change.items.filter(({ derived }) => !derived);
  for (const { before, after, lesson } of direct) {
    const lifted = after.withdrawn && lesson ? lessonById(store, lesson).retirement : before.retirement;
    if (lifted) release(change, lifted);
  }
  const moved = change.items.filter(({ after }) =>
    ['version', 'retirement', 'library', 'withdrawn'].some((column) => column in after),
  );
  admit(change, [...new Set(moved.flatMap(({ lesson }) => lesson ?? []))]);
}

/** Holds these lessons to the retirements around them, and the lessons around them to theirs. */
export function admit(change: Change, ids: readonly string[]): void {
  const { store } = change;
  const lessons = store.all<{ id: string; library: string; retirement: string | null }>(
    'SELECT id, library, retirement FROM lessons WHERE id IN (SELECT value FROM json_each(?)) AND NOT withdrawn',
    JSON.stringify(ids),
  );
  for (const [library, own] of groupBy(lessons, (lesson) => lesson.library)) {
    const brought = new Set(own.map(({ retirement }) => retirement));
    const among = own.filter(({ retirement }) => retirement === null).map(({ id }) => id);
    for (const retirement of retirementsOver(store, library)) {
      if (brought.has(retirement.id)) sweep(change, retirement, { library });
      else if (among.length > 0) sweep(change, retirement, { library, among });
    }
  }
}

function sweep(change: Change, retirement: Retirement, scope: Scope): void {
  const parts = retiredParts(change.store, retirement);
  for (const carrier of carriersOfParts(change.store, parts, scope)) {
    const fate = retirement.choices[carrier.id] ?? carrier.fate;
    if (carrier.state === 'retired' || fate === 'keep' || isCorrection(change.store, carrier, retirement))
      continue;
    if (fate === 'strip' && carrier.canStrip) strip(change, carrier.id, retirement, parts);
    else {
      const along = { lesson: carrier.id, cause: retirement.id, reason: retirement.reason };
      change.setLesson(carrier.id, { retirement: insertRetirement(change.store, along) }, true);
    }
  }
}

/** What a curator writes after a retirement may come close to what it corrects. */
function isCorrection(store: Store, { versionId, copies }: Carrier, { at }: Retirement): boolean {
  const later = store.get(
    'SELECT 1 FROM lesson_versions WHERE id = ? AND curated AND created_at >= ?',
    versionId,
    at,
  );
  return later !== undefined && !copies.some(({ exact }) => exact);
}

function strip(change: Change, id: string, retirement: Retirement, parts: readonly Part[]): void {
  const { store } = change;
  const lesson = lessonById(store, id);
  const content = { ...lesson, files: readTextTree(store, lesson.harness) };
  const present = authorshipOf(store, id).find(({ version }) => version === lesson.version);
  const version = insertVersion(store, id, {
    ...stripCopies(SURFACES[lesson.surface], readTextTree(store, lesson.baseHarness), content, parts),
    reason: retirement.reason,
    afterGrading: isGraded(store, id),
    strippedFor: retirement.id,
    strippedFrom: present?.strippedFrom ?? lesson.version,
  });
  change.setLesson(id, { version }, true);
}

/** Takes back what a retirement did to other lessons. One that was edited since stays as it was edited. */
function release(change: Change, retirement: string): void {
  const { store } = change;
  for (const along of selectRetirements(
    store,
    'r.cause = ? AND r.id IN (SELECT retirement FROM lessons WHERE id = r.lesson)',
    retirement,
  )) {
    change.setLesson(along.lesson, { retirement: null }, true);
  }
  const stripped = store.all<{ id: string; version: number }>(
    `SELECT DISTINCT l.id, v.stripped_from AS version FROM lesson_versions cut JOIN lessons l ON l.id = cut.lesson
     JOIN lesson_versions v ON v.lesson = l.id AND v.version = l.version
     WHERE cut.stripped_for = ? AND v.stripped_from = cut.stripped_from`,
    retirement,
  );
  for (const { id, version } of stripped) change.setLesson(id, { version }, true);
}
