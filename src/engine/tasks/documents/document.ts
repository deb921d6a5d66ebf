export interface Table {
  /** The sheet's name. Empty for CSV and TSV. */
  name: string;
  /** Rows may differ in length. */
  rows: string[][];
}

/** A file's content as plain JSON. All of it is untrusted. */
export type Document =
  | { kind: 'text'; syntax: 'plain' | 'markdown' | 'html'; text: string }
  /** `source` is the text of a CSV or TSV file, and null for a workbook. */
  | { kind: 'tables'; tables: Table[]; source: string | null }
  | { kind: 'image'; mediaType: string; bytes: number }
  | { kind: 'unreadable'; reason: string };
