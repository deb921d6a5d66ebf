import type { Document } from '../../tasks/documents/document.ts';
import { alignLines, type Alignment } from '../../trajectory/align.pure.ts';

/** What several versions of a file hold under one name. A text is a sheet with one cell to a row. */
export interface Sheet {
  name: string;
  tabular: boolean;
  /** The rows of each version. Null where it lacks this sheet. */
  sides: (string[][] | null)[];
}

export function sheetsOf(documents: readonly (Document | null)[]): Sheet[] {
  const present = documents.filter((document) => document?.kind === 'text' || document?.kind === 'tables');
  if (present.some(({ kind }) => kind === 'text')) {
    return [{ name: '', tabular: false, sides: documents.map(linesOf) }];
  }

  const books = documents.map((document) => (document?.kind === 'tables' ? document.tables : []));
  // Lone sheets are versions of each other, whatever each was named.
  if (books.every((tables) => tables.length <= 1)) {
    const sides = books.map(([table]) => table?.rows ?? null);
    const names = new Set(books.flat().map(({ name }) => name));
    return present.length > 0 ? [{ name: [...names].join(' / '), tabular: true, sides }] : [];
  }
  return [...new Set(books.flat().map(({ name }) => name))].map((name) => ({
    name,
    tabular: true,
    sides: books.map((tables) => tables.find((table) => table.name === name)?.rows ?? null),
  }));
}

function linesOf(document: Document | null): string[][] | null {
  if (document?.kind === 'tables') {
    return document.tables.flatMap(({ rows }) => rows.map((cells) => [cells.join('\t')]));
  }
  if (document?.kind !== 'text') return null;
  const lines = document.text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines.map((line) => [line]);
}

/** Each row as one text. Tables that have the same headings are read in the first one's order of columns. */
export function rowTexts({ sides }: Sheet): string[][] {
  const order = sides.find((rows) => rows?.length)?.[0] ?? [];
  return sides.map((rows) => {
    const columns = order.map((heading) => rows?.[0]?.indexOf(heading) ?? -1);
    const isReordering = !columns.includes(-1) && new Set(columns).size === order.length;
    const inOrder = (cells: string[]): string[] =>
      cells.length === order.length && isReordering ? columns.map((column) => cells[column] ?? '') : cells;
    return rows?.map((cells) => inOrder(cells).join('\0')) ?? [];
  });
}

export function alignSheet(sheet: Sheet): Alignment {
  return alignLines(rowTexts(sheet));
}

/**
 * For each column of a table, the column of another that it is compared with: the one under the same
 * heading, or else the one in its place if that has no better partner. -1 for none.
 */
export function columnPartners(headings: readonly string[], others: readonly string[]): number[] {
  return headings.map((heading, column) => {
    if (others[column] === heading) return column;
    if (heading !== '' && others.includes(heading)) return others.indexOf(heading);
    const other = others[column];
    return other && headings.includes(other) ? -1 : column;
  });
}
