import { readText } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import { argumentsOf, TEXT_FIELDS, type TextField } from './step.pure.ts';

const BATCH = 2000;
const WORTH_THINNING = 2000;
/** Each further one narrows the candidates less, and costs as much. */
const MOST_TRIGRAMS = 16;

/** Scripts in which one or two characters make a word. */
const DENSE = /[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\u{20000}-\u{3ffff}]/gu;

/** Adds the steps that the index lacks. */
export function indexSteps(store: Store): void {
  while (store.get('SELECT 1 FROM steps WHERE indexed = 0')) store.write(() => indexBatch(store));
}

function indexBatch(store: Store): void {
  const steps = store.all<{ id: number } & Record<TextField, string | null>>(
    'UPDATE steps SET indexed = 1 WHERE id IN (SELECT id FROM steps WHERE indexed = 0 ORDER BY id LIMIT ?) ' +
      'RETURNING id, text, reasoning, args, output',
    BATCH,
  );
  for (const step of steps.sort((a, b) => a.id - b.id)) {
    for (const field of TEXT_FIELDS) {
      const blob = step[field];
      if (blob === null) continue;
      store.run('INSERT OR IGNORE INTO step_texts VALUES (?, ?)', textId(store, blob, field), step.id);
    }
  }
}

function textId(store: Store, blob: string, field: TextField): number {
  const known = store.get<{ id: number }>('SELECT id FROM texts WHERE blob = ? AND field = ?', blob, field);
  if (known) return known.id;
  const id = Number(store.run('INSERT INTO texts (blob, field) VALUES (?, ?)', blob, field).lastInsertRowid);
  const text = withoutRepeats(indexed(searchable(readText(store, blob), field)));
  // The driver binds a plain number as a float, which FTS5 refuses for a rowid.
  store.run('INSERT INTO trigrams (rowid, text) VALUES (?, ?)', BigInt(id), text);
  return id;
}

/** A text as it is searched: arguments lose their JSON escapes, since nobody types those. */
export function searchable(text: string, field: TextField): string {
  const entries = field === 'args' ? Object.entries(argumentsOf({ args: text })) : [];
  if (!entries.length) return text;
  return entries
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n');
}

/** Tripling gives even a word of one character a trigram. */
function indexed(text: string): string {
  return text.replace(/\s{2,}|[^\S ]|\0/g, ' ').replace(DENSE, '$&$&$&');
}

/** One bit for each trigram of ASCII. */
const seen = new Uint8Array(2 ** 18);

/** The stretches of a long text in which a trigram first appears. FTS5 takes ten times as long to skip the rest. */
function withoutRepeats(text: string): string {
  if (text.length < WORTH_THINNING) return text;
  seen.fill(0);
  const stretches: string[] = [];
  let [start, end] = [0, 0];
  for (let at = 0; at + 2 < text.length; at++) {
    const a = text.charCodeAt(at);
    const b = text.charCodeAt(at + 1);
    const c = text.charCodeAt(at + 2);
    if ((a | b | c) < 128) {
      const byte = (a << 11) | (b << 4) | (c >> 3);
      const bits = seen[byte] ?? 0;
      if (bits & (1 << (c & 7))) continue;
      seen[byte] = bits | (1 << (c & 7));
    }
    if (at > end) {
      stretches.push(text.slice(start, end));
      start = at;
    }
    end = at + 3;
  }
  return [...stretches, text.slice(start, end)].join('\n');
}

/** An FTS query that every text holding `text` matches, and a few others. Null if `text` is too short for one. */
export function trigramQuery(text: string): string | null {
  const characters = Array.from(indexed(text));
  const trigrams = [...new Set(characters.slice(2).map((_, at) => characters.slice(at, at + 3).join('')))];
  const stride = Math.ceil(trigrams.length / MOST_TRIGRAMS);
  const chosen = trigrams.filter((_, at) => at % stride === 0 || at === trigrams.length - 1);
  return chosen.map((trigram) => `"${trigram.replaceAll('"', '""')}"`).join(' ') || null;
}
