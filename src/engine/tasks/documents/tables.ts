import type { Cell, CellValue } from 'exceljs';
import { textOf } from '../../files.ts';
import { withNewlines } from '../../text.pure.ts';
import type { Document } from './document.ts';
import { DOCUMENT_LIMITS } from './limits.ts';
import { repack, unpack } from './unpack.ts';

/** ExcelJS expands each of these ranges cell by cell, and one range can name billions of cells. */
const RANGE_NODES = ['cols', 'mergeCells', 'dataValidations', 'conditionalFormatting'];

/** Past the limit on cells, the file stays plain text. */
export async function readDelimited(source: string, delimiters: [string, ...string[]]): Promise<Document> {
  if (hasTooManyCells(source)) return { kind: 'text', syntax: 'plain', text: source };
  const { default: Papa } = await import('papaparse');
  const text = withNewlines(source);
  const { meta, errors } = Papa.parse(text, {
    delimitersToGuess: delimiters,
    preview: 10,
    skipEmptyLines: true,
  });
  const undetected = errors.some(({ type }) => type === 'Delimiter');
  const { data: rows } = Papa.parse<string[]>(text, {
    delimiter: undetected ? delimiters[0] : meta.delimiter,
    skipEmptyLines: true,
  });
  return { kind: 'tables', tables: [{ name: '', rows }], source };
}

function hasTooManyCells(source: string): boolean {
  const separator = /[,;\t\r\n]/g;
  for (let cells = 0; cells <= DOCUMENT_LIMITS.cells; cells++) if (!separator.test(source)) return false;
  return true;
}

export async function readXlsx(bytes: Uint8Array): Promise<Document> {
  const parts = await unpack(bytes);
  const index = parts.get('xl/workbook.xml');
  if (!index) throw new Error('It is not a workbook.');
  // Named ranges are expanded like RANGE_NODES, but no option turns them off.
  parts.set('xl/workbook.xml', Buffer.from(textOf(index).replaceAll('definedName', 'ignoredName')));

  const { default: ExcelJS } = await import('exceljs');
  const workbook = new ExcelJS.Workbook();
  await workbook.xlsx.load((await repack(parts)).buffer, { ignoreNodes: RANGE_NODES });

  let cells = 0;
  const tables = workbook.worksheets.map((sheet) => {
    const rows: string[][] = [];
    sheet.eachRow((row, number) => {
      const filled: string[] = [];
      row.eachCell((cell, column) => (filled[column - 1] = cellText(resultOf(cell) ?? cell.value)));
      const texts = Array.from(filled, cellText);
      cells += texts.length + number - rows.length;
      if (cells > DOCUMENT_LIMITS.cells) throw new Error(`It has more than ${DOCUMENT_LIMITS.cells} cells.`);
      while (rows.length < number - 1) rows.push([]);
      rows.push(texts);
    });
    return { name: sheet.name, rows };
  });
  return { kind: 'tables', tables, source: null };
}

/** A formula's `value` leaves out a result of 0 or false. This keeps it, and is undefined where there is none. */
function resultOf(cell: Cell): CellValue {
  return cell.result;
}

function cellText(value: CellValue): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'object') return String(value);
  if (value instanceof Date) return value.toISOString().replace(/(T00:00:00)?\.000Z$/, '');
  if ('richText' in value) return value.richText.map(({ text }) => text).join('');
  if ('error' in value) return value.error;
  if ('hyperlink' in value) return cellText(value.text);
  // A script that writes a formula stores no result, and a reader should see that.
  return `=${value.formula ?? '(shared formula)'}`;
}
