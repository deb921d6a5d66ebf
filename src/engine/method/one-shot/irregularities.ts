import { readDocument } from '../../tasks/documents.ts';
import { counted, listed } from '../../text.pure.ts';
import type { Extract } from '../observe.ts';
import type { Section } from './sections.ts';

const MAX_FILES = 6;
/** A shorter line may well stand twice by chance. */
const MIN_LINE_LENGTH = 20;
const MAX_FORMS = 5;

/** What a practitioner would notice in the data, and a small model does not. It holds no value of the task's. */
export async function irregularitiesSection(inputs: readonly Extract[]): Promise<Section> {
  const lines: string[] = [];
  for (const { path, bytes, text } of inputs.slice(0, MAX_FILES)) {
    const document = await readDocument(path, bytes);
    const tables = document.kind === 'tables' ? document.tables : [];
    const found = [...repeatedLines(text), ...tables.flatMap(({ rows }) => mixedColumns(rows))];
    lines.push(...found.map((finding) => `- In ${path}, ${finding}.`));
  }
  return { title: 'Irregularities in the inputs', text: lines.join('\n') };
}

function repeatedLines(text: string): string[] {
  const lines = text.split('\n').filter((line) => line.length >= MIN_LINE_LENGTH && /^\S.*\d/.test(line));
  const repeats = lines.length - new Set(lines).size;
  return repeats
    ? [`${counted(repeats, 'line is an exact duplicate', 'lines are exact duplicates')} of another`]
    : [];
}

function mixedColumns([header = [], ...rows]: string[][]): string[] {
  return header.flatMap((name, column) => {
    const cells = rows.map((row) => row[column] ?? '');
    if (cells.filter((cell) => /^\W{0,2}\d/.test(cell)).length < cells.length / 2) return [];
    // One example of each way of writing it, whatever the length of its numbers.
    const forms = new Map(
      cells.map((cell) => [cell.replace(/\d+/g, '9'), cell.replace(/\d/g, '9') || 'an empty cell']),
    );
    if (forms.size < 2 || forms.size > MAX_FORMS) return [];
    return [
      `the column "${name}" is written in ${forms.size} ways: ${listed(Array.from(forms.values(), (form) => `"${form}"`))}`,
    ];
  });
}
