import { InputError } from '../errors.ts';
import { readHead } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import { counted } from '../text.pure.ts';
import { keptText, rangeOf } from './detail.ts';
import { indexSteps, searchable, trigramQuery } from './search-index.ts';
import { type StepKind, TEXT_FIELDS, type TextField } from './step.pure.ts';

const LONGEST_QUERY = 1000;
const CONTEXT = 60;
/** How many characters one page may examine, with a charge for each text opened: about 50 ms. */
const EFFORT = { page: 12_000_000, text: 4000 };
const BATCH = 256;
/** Past this many candidates a word is so common that reading the trajectories themselves finds it sooner. */
const MOST_CANDIDATES = 5000;

export interface Query {
  /** Found as it stands, in any letter case and with any white space between its words. */
  text: string;
  /** Hits then come in the order of these and of their steps. By default all are searched, newest text first. */
  trajectories?: readonly string[];
  cursor?: string | null;
  limit?: number;
}

/** The first match in one text of a step. */
export interface Hit extends Place, Snippet {}

interface Place {
  trajectory: string;
  seq: number;
  kind: StepKind;
  tool: string | null;
  title: string;
  field: TextField;
}

interface Snippet {
  /** Into the text; for `args`, only roughly. */
  offset: number;
  before: string;
  match: string;
  after: string;
}

/** One call does bounded work, so a page may be short, or empty, and still have a `next`. */
export interface Page {
  hits: Hit[];
  next: string | null;
}

type Position = [number, number];

/** A text that may match, with the position from which it is the next. */
interface Candidate {
  blob: string;
  field: TextField;
  position: Position;
  /** The steps that hold it. */
  places(limit: number): { place: Place; position: Position }[];
}

export function search(store: Store, { text, trajectories, cursor, limit = 50 }: Query): Page {
  const pattern = patternOf(text);
  indexSteps(store);
  const query = trigramQuery(text.trim());
  const from = cursor ? positionOf(cursor) : undefined;
  const candidates = trajectories ? within(store, trajectories, query, from) : anywhere(store, query, from);

  // One snapshot, or a study that another process deletes could take a candidate's blob away.
  return store.db.transaction((): Page => {
    const hits: Hit[] = [];
    let effort = 0;
    for (const candidate of candidates) {
      if (effort > EFFORT.page) return { hits, next: candidate.position.join('.') };
      const { snippet, examined } = firstMatch(store, candidate, pattern);
      effort += examined + EFFORT.text;
      if (!snippet) continue;
      for (const { place, position } of candidate.places(limit - hits.length + 1)) {
        if (hits.length === limit) return { hits, next: position.join('.') };
        hits.push({ ...place, ...snippet });
      }
    }
    return { hits, next: null };
  })();
}

/** A common word is found at the start of a long text, which spares inflating the rest. */
function firstMatch(
  store: Store,
  { blob, field }: Candidate,
  pattern: RegExp,
): { snippet: Snippet | null; examined: number } {
  const head = field === 'args' ? '' : searchable(readHead(store, blob)?.toString() ?? '', field);
  const early = snippetOf(head, pattern);
  if (early && early.offset + early.match.length + 2 * CONTEXT < head.length)
    return { snippet: early, examined: head.length };

  const whole = searchable(keptText(store, blob), field);
  return { snippet: snippetOf(whole, pattern), examined: whole.length };
}

/** A position is a text's id and a step's, both counting down. */
function* anywhere(store: Store, query: string | null, from?: Position): Generator<Candidate> {
  const [firstText, firstStep] = from ?? [Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER];
  for (let top = firstText; ;) {
    const texts = textsMatching(store, query, top, BATCH);
    for (const { id, blob, field } of texts) {
      const topStep = id === firstText ? firstStep : Number.MAX_SAFE_INTEGER;
      const places: Candidate['places'] = (limit) =>
        store
          .all<Omit<Place, 'field'> & { step: number }>(
            `SELECT step, trajectory, seq, kind, tool, title FROM step_texts x JOIN steps s ON s.id = x.step
             WHERE x.text = ? AND step <= ? ORDER BY step DESC LIMIT ?`,
            ...[id, topStep, limit],
          )
          .map(({ step, ...place }) => ({ place: { ...place, field }, position: [id, step] }));
      yield { blob, field, position: [id, topStep], places };
      top = id - 1;
    }
    if (texts.length < BATCH) return;
  }
}

/** A position is a trajectory's place in the list, and a text's place among all the fields of its steps. */
function* within(
  store: Store,
  trajectories: readonly string[],
  query: string | null,
  [firstLane, firstSlot]: Position = [0, 0],
): Generator<Candidate> {
  const texts = query === null ? null : textsMatching(store, query, Number.MAX_SAFE_INTEGER, MOST_CANDIDATES);
  const blobs =
    texts && texts.length < MOST_CANDIDATES ? JSON.stringify(texts.map(({ blob }) => blob)) : null;

  for (const [lane, trajectory] of trajectories.entries()) {
    if (lane < firstLane) continue;
    const first = lane === firstLane ? firstSlot : 0;
    for (const step of stepsHolding(store, trajectory, blobs, Math.floor(first / TEXT_FIELDS.length))) {
      const { seq, kind, tool, title } = step;
      for (const [index, field] of TEXT_FIELDS.entries()) {
        const blob = step[field];
        const position: Position = [lane, seq * TEXT_FIELDS.length + index];
        if (blob === null || position[1] < first) continue;
        const place = { trajectory, seq, kind, tool, title, field };
        yield { blob, field, position, places: () => [{ place, position }] };
      }
    }
  }
}

type Holder = Omit<Place, 'trajectory' | 'field'> & Record<TextField, string | null>;

/** The steps that hold one of `blobs`, a JSON list. Null stands for any. */
function* stepsHolding(
  store: Store,
  trajectory: string,
  blobs: string | null,
  from: number,
): Generator<Holder> {
  for (let seq = from; ;) {
    const steps = store.all<Holder>(
      `WITH wanted AS (SELECT value FROM json_each(@blobs))
       SELECT seq, kind, tool, title, text, reasoning, args, output FROM steps
       WHERE trajectory = @trajectory AND seq >= @seq
         AND (@blobs IS NULL OR text IN wanted OR reasoning IN wanted OR args IN wanted OR output IN wanted)
       ORDER BY seq LIMIT ${BATCH}`,
      { trajectory, seq, blobs },
    );
    yield* steps;
    const last = steps[BATCH - 1];
    if (!last) return;
    seq = last.seq + 1;
  }
}

function textsMatching(
  store: Store,
  query: string | null,
  top: number,
  limit: number,
): { id: number; blob: string; field: TextField }[] {
  if (query === null)
    return store.all('SELECT * FROM texts WHERE id <= ? ORDER BY id DESC LIMIT ?', top, limit);
  return store.all(
    `SELECT texts.* FROM trigrams JOIN texts ON texts.id = trigrams.rowid
     WHERE trigrams MATCH ? AND trigrams.rowid <= ? ORDER BY trigrams.rowid DESC LIMIT ?`,
    ...[query, BigInt(top), limit],
  );
}

function patternOf(text: string): RegExp {
  if (!text.trim()) throw new InputError('There is nothing to search for. Type some text.');
  if (text.length > LONGEST_QUERY) {
    throw new InputError(
      `Search takes at most ${counted(LONGEST_QUERY, 'character')}. Use a part of the text.`,
    );
  }
  const escaped = text.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(escaped.replace(/\s+/g, '\\s+'), 'iu');
}

function positionOf(cursor: string): Position {
  const [, first, second] = /^(\d{1,16})\.(\d{1,16})$/.exec(cursor) ?? [];
  if (first && second) return [Number(first), Number(second)];
  throw new InputError(`"${cursor}" is not the cursor of a page. Search again from the start.`);
}

function snippetOf(whole: string, pattern: RegExp): Snippet | null {
  const found = pattern.exec(whole);
  if (!found) return null;
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ');
  const before = rangeOf(whole, found.index - CONTEXT, CONTEXT);
  const after = rangeOf(whole, found.index + found[0].length, CONTEXT * 2);
  return {
    offset: found.index,
    before: (before.start > 0 ? '…' : '') + oneLine(before.text).trimStart(),
    match: oneLine(found[0]),
    after: oneLine(after.text).trimEnd() + (after.end < after.length ? '…' : ''),
  };
}
