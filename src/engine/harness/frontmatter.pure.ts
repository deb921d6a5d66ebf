import { isMap, isScalar, parseDocument, stringify } from 'yaml';
import { lineAt } from './problem.pure.ts';

export interface Field {
  value: unknown;
  line: number;
  /** Where `key: value` starts and ends in the file. */
  range: [number, number];
}

export interface Frontmatter {
  fields: ReadonlyMap<string, Field>;
  /** What follows the frontmatter. */
  body: string;
  /** Why there are no fields, if the frontmatter could not be read. */
  fault?: { line: number; message: string };
}

const MAX_LENGTH = 16_000;

/** Reads the YAML between the two `---` lines that open a SKILL.md or an AGENT.md. */
export function frontmatterOf(text: string): Frontmatter {
  const failed = (line: number, message: string): Frontmatter => ({
    fields: new Map(),
    body: text,
    fault: { line, message },
  });

  const start = /^---[ \t]*\r?\n/.exec(text)?.[0].length;
  if (start === undefined) return failed(1, 'The first line must be ---, which opens the frontmatter.');
  const close = /^---[ \t]*$/m.exec(text.slice(start));
  if (!close) return failed(1, 'The frontmatter is never closed by a second --- line.');
  if (close.index > MAX_LENGTH) return failed(1, `The frontmatter is over ${MAX_LENGTH} characters long.`);

  const { contents, errors } = parseDocument(text.slice(start, start + close.index), { prettyErrors: false });
  const [error] = errors;
  if (error) {
    return failed(
      lineAt(text, start + error.pos[0]),
      `The frontmatter is not valid YAML (${error.message}). Put any value that holds ": " or starts with a symbol in double quotes.`,
    );
  }
  if (contents && !isMap(contents)) return failed(2, 'The frontmatter must be "key: value" lines.');

  const fields = new Map<string, Field>();
  for (const { key, value } of contents?.items ?? []) {
    if (!isScalar(key)) continue;
    const from = start + key.range[0];
    const to = from + text.slice(from, start + (value ?? key).range[1]).trimEnd().length;
    fields.set(String(key.value), {
      value: isScalar(value) ? value.value : value,
      line: lineAt(text, from),
      range: [from, to],
    });
  }
  return { fields, body: text.slice(start + close.index + close[0].length).trim() };
}

/** A field's text on one line; empty if the field is missing or not text. */
export function textField({ fields }: Frontmatter, key: string): string {
  const value = fields.get(key)?.value;
  return typeof value === 'string' ? value.replace(/\s+/g, ' ').trim() : '';
}

/** The file with one field of its readable frontmatter set, and all else as it was. */
export function withField(text: string, key: string, value: string): string {
  const entry = stringify({ [key]: value }, { lineWidth: 0 }).trimEnd();
  const range = frontmatterOf(text).fields.get(key)?.range;
  if (range) return text.slice(0, range[0]) + entry + text.slice(range[1]);
  return text.replace('\n', () => `\n${entry}\n`);
}
