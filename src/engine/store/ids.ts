import { randomBytes } from 'node:crypto';
import { InputError } from '../errors.ts';
import type { Store } from './store.ts';

export function newId(): string {
  return randomBytes(6).toString('hex');
}

interface Kind {
  table: string;
  noun: string;
  /** Where to look ids up. */
  remedy: string;
}

/** Expands a unique prefix to the whole id. */
export function resolveId(store: Store, { table, noun, remedy }: Kind, typed: string): string {
  const prefix = typed.trim().toLowerCase();
  const [match, another] = store.all<{ id: string }>(
    `SELECT id FROM ${table} WHERE id >= ? AND id < ? ORDER BY id LIMIT 2`,
    prefix,
    `${prefix}\u{10ffff}`,
  );
  if (!match || !prefix) throw new InputError(`No ${noun} has an id that starts with "${typed}". ${remedy}`);
  if (another) {
    throw new InputError(
      `"${typed}" fits more than one ${noun} (${match.id}, ${another.id}). Type more of it.`,
    );
  }
  return match.id;
}
