import { counted } from '../../text.pure.ts';
import type { Document, Table } from './document.ts';

/** As much as a page takes in at once without a pause. */
const SHOWN = { lines: 20_000, characters: 2_000_000, columns: 200, cells: 200_000 };

export interface ShownDocument {
  document: Document;
  /** What was left out, as a sentence. */
  clipped: string | null;
}

/** The start of a document, as much of it as the window shows. */
export function clipDocument(document: Document): ShownDocument {
  if (document.kind === 'text') {
    const whole = document.text;
    const text = whole.slice(0, SHOWN.characters).split('\n', SHOWN.lines).join('\n');
    const clipped = `The first ${text.length.toLocaleString('en-US')} of ${counted(whole.length, 'character')}.`;
    return { document: { ...document, text }, clipped: whole.length > text.length + 1 ? clipped : null };
  }
  if (document.kind !== 'tables') return { document, clipped: null };

  const tables = document.tables.map((table) => clipTable(table, document.tables.length));
  const [shown, all] = [cellsIn(tables), cellsIn(document.tables)];
  return {
    document: { kind: 'tables', tables, source: null },
    clipped: shown < all ? `The first ${shown.toLocaleString('en-US')} of ${counted(all, 'cell')}.` : null,
  };
}

function clipTable({ name, rows }: Table, sheets: number): Table {
  const kept: string[][] = [];
  let [cells, characters] = [0, 0];
  for (const whole of rows.slice(0, SHOWN.lines)) {
    if (cells * sheets >= SHOWN.cells || characters * sheets >= SHOWN.characters) break;
    const row = whole.slice(0, SHOWN.columns);
    kept.push(row);
    cells += row.length;
    characters += row.join('').length;
  }
  return { name, rows: kept };
}

function cellsIn(tables: readonly Table[]): number {
  return tables.flatMap(({ rows }) => rows).reduce((cells, row) => cells + row.length, 0);
}
