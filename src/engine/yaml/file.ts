import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type YAMLError } from 'yaml';
import { z } from 'zod';
import { InputError, messageOf } from '../errors.ts';
import { withFullStop, withNewlines } from '../text.pure.ts';
import { conform } from './conform.ts';
import { flattenIssue, phraseIssue } from './issues.ts';

const SIZE_LIMIT = 1024 * 1024;

export interface Mistake {
  line: number;
  message: string;
}

/** Mistakes in a file that a user typed, each with its line. */
export class MistakesError extends InputError {
  constructor(
    name: string,
    readonly mistakes: Mistake[],
  ) {
    super(mistakes.map(({ line, message }) => `${name}:${line}: ${message}`).join('\n'));
  }
}

export interface YamlFile<T> {
  value: T;
  /** An error for a mistake that shows only later, placed at the line of the setting at `path`. */
  mistake(path: readonly PropertyKey[], message: string): InputError;
}

/** Reads YAML against a schema. Throws `MistakesError` with every mistake that it finds. */
export function parseYaml<T>(name: string, text: string, schema: z.ZodType<T>): YamlFile<T> {
  const refuse = (message: string): MistakesError => new MistakesError(name, [{ line: 1, message }]);
  if (text.length > SIZE_LIMIT) throw refuse('This is larger than 1 MB. Is it the right file?');
  if (text.includes('\0')) throw refuse('This is not UTF-8 text. Save it as UTF-8.');

  // Text copied from a web page or a word processor is often laid out with non-breaking spaces.
  const source = withNewlines(text).replace(/(?<=^[ -]*|:)\u00a0[ \u00a0]*/gm, (spaces) =>
    ' '.repeat(spaces.length),
  );
  if (source.startsWith('```')) throw refuse('This is a Markdown code block. Remove the lines of backticks.');

  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const document = parseDocument(source, { lineCounter, prettyErrors: false, merge: true });
  const [broken] = document.errors;
  if (broken) throw new MistakesError(name, [{ line: lineAt(broken.pos[0]), message: syntaxAdvice(broken) }]);
  if (document.contents === null) throw refuse('The file is empty.');

  const mistakes: Mistake[] = [];
  const lineOf = (path: readonly PropertyKey[]): number => lineAt(offsetOf(document.contents, path));
  conform(document.contents, z.toJSONSchema(schema, { io: 'input' }), (node, message) =>
    mistakes.push({ line: lineAt(node.range?.[0]), message }),
  );

  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    throw refuse(`${messageOf(error)}. Put a value that starts with * in quotes.`);
  }
  const parsed = schema.safeParse(value, { error: phraseIssue });
  for (const { path, message } of parsed.error?.issues.flatMap(flattenIssue) ?? []) {
    const subject = path.length ? z.core.toDotPath(path) : 'The file';
    mistakes.push({
      line: lineOf(path),
      message: withFullStop(`${subject} ${message}`),
    });
  }
  if (!parsed.success || mistakes.length)
    throw new MistakesError(
      name,
      mistakes.sort((a, b) => a.line - b.line),
    );

  return {
    value: parsed.data,
    mistake: (path, message) => new MistakesError(name, [{ line: lineOf(path), message }]),
  };
}

/** Where the setting at `path` starts, or the nearest one around it that exists. */
function offsetOf(node: unknown, [step, ...rest]: readonly PropertyKey[]): number | undefined {
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
  const item = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
  const start = pair?.key ?? item;
  return isNode(start) ? (offsetOf(pair?.value ?? item, rest) ?? start.range?.[0]) : undefined;
}

const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  DUPLICATE_KEY: 'Remove one of the two.',
  BAD_DQ_ESCAPE: 'Write a path with / between its parts, or in single quotes.',
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put a value that holds ": " in quotes.',
  MULTILINE_IMPLICIT_KEY: 'Write each setting as "name: value", with a space after the colon.',
  MULTIPLE_DOCS: 'Remove the line of three dashes.',
};

function syntaxAdvice({ code, message }: YAMLError): string {
  return `${message.split(';')[0] ?? message}. ${ADVICE[code] ?? 'Check the indentation, brackets and quotes here.'}`;
}
