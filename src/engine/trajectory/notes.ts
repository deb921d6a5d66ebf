import { InputError } from '../errors.ts';
import type { Store } from '../store/store.ts';
import { counted } from '../text.pure.ts';
import { stepRow } from './steps.ts';

const LONGEST_NOTE = 100_000;

/** What a person wrote about a step. No agent or stage is shown it. */
export interface Note {
  id: number;
  trajectory: string;
  seq: number;
  text: string;
  createdAt: number;
}

const COLUMNS = 'id, trajectory, seq, text, created_at AS createdAt';

/** In the order of their steps, and then of writing. */
export function listNotes(store: Store, trajectory: string): Note[] {
  return store.all(`SELECT ${COLUMNS} FROM notes WHERE trajectory = ? ORDER BY seq, id`, trajectory);
}

export function addNote(
  store: Store,
  { trajectory, seq, text, createdAt = Date.now() }: Omit<Note, 'id' | 'createdAt'> & { createdAt?: number },
): Note {
  return store.write(() => {
    stepRow(store, trajectory, seq);
    return store.one(
      `INSERT INTO notes (trajectory, seq, text, created_at) VALUES (?, ?, ?, ?) RETURNING ${COLUMNS}`,
      ...[trajectory, seq, checked(text), createdAt],
    );
  });
}

export function editNote(store: Store, id: number, text: string): Note {
  const note = store.get<Note>(
    `UPDATE notes SET text = ? WHERE id = ? RETURNING ${COLUMNS}`,
    checked(text),
    id,
  );
  if (note) return note;
  throw new InputError('That note has been removed. Add it again.');
}

export function removeNote(store: Store, id: number): void {
  store.run('DELETE FROM notes WHERE id = ?', id);
}

function checked(text: string): string {
  if (!text.trim()) throw new InputError('The note is empty. Write something, or remove it.');
  if (text.length > LONGEST_NOTE) {
    throw new InputError(`A note holds at most ${counted(LONGEST_NOTE, 'character')}. Shorten it.`);
  }
  return text.trim();
}
