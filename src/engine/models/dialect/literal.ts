/** A value read from a text, and where it ends. */
export interface Read<T = unknown> {
  value: T;
  end: number;
}

const MOST_NESTING = 32;
/** Gemma 4 and FunctionGemma set strings between these, and escape nothing. */
const RAW_QUOTES = ['<|"|>', '<escape>'];
const QUOTES = ['"""', "'''", '"', "'"];
const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  b: '\b',
  f: '\f',
  '/': '/',
  '\\': '\\',
  '"': '"',
  "'": "'",
};
const WORDS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['none', null],
]);

export function matchAt(pattern: RegExp, text: string, at: number): Read<string[]> | null {
  pattern.lastIndex = at;
  const match = pattern.exec(text);
  return match && { value: [...match], end: pattern.lastIndex };
}

const skipSpace = (text: string, at: number): number => matchAt(/\s*/y, text, at)?.end ?? at;

/**
 * Reads one value as JSON, Gemma or Python would write it. Nothing is ever mended: a value that does not
 * close is null, since a command that was cut short is another command.
 */
export function readValue(text: string, from: number, depth = 0): Read | null {
  if (depth > MOST_NESTING) return null;
  const at = skipSpace(text, from);
  if (text[at] === '{') return readFields(text, at + 1, '}', depth);
  if (text[at] === '[') return readList(text, at + 1, ']', (start) => readValue(text, start, depth + 1));
  const number = matchAt(/-?\d+(\.\d+)?(e[+-]?\d+)?/iy, text, at);
  if (number) return { value: Number(number.value[0]), end: number.end };
  const word = matchAt(/(true|false|null|none)\b/iy, text, at);
  return word
    ? { value: WORDS.get(word.value[0]?.toLowerCase() ?? ''), end: word.end }
    : readString(text, at);
}

/** The fields of an object, or the named arguments of a Python call, from just inside its bracket. */
export function readFields(
  text: string,
  from: number,
  close: string,
  depth = 0,
): Read<Record<string, unknown>> | null {
  const fields = readList(text, from, close, (at) => {
    const bare = matchAt(/[\w.-]+/y, text, at);
    const key = bare ? { value: bare.value[0] ?? '', end: bare.end } : readString(text, at);
    const colon = key && matchAt(/\s*[:=]/y, text, key.end);
    const read = colon && readValue(text, colon.end, depth + 1);
    return read && { value: [key.value, read.value] as const, end: read.end };
  });
  return fields && { value: Object.fromEntries(fields.value), end: fields.end };
}

function readList<T>(
  text: string,
  from: number,
  close: string,
  readItem: (at: number) => Read<T> | null,
): Read<T[]> | null {
  const items: T[] = [];
  for (let at = skipSpace(text, from); ;) {
    if (text[at] === close) return { value: items, end: at + 1 };
    const item = readItem(at);
    if (!item) return null;
    items.push(item.value);
    at = skipSpace(text, item.end);
    if (text[at] === ',') at = skipSpace(text, at + 1);
    else if (text[at] !== close) return null;
  }
}

function readString(text: string, at: number): Read<string> | null {
  const raw = RAW_QUOTES.find((quote) => text.startsWith(quote, at));
  if (raw) {
    const close = text.indexOf(raw, at + raw.length);
    return close < 0 ? null : { value: text.slice(at + raw.length, close), end: close + raw.length };
  }
  const quote = QUOTES.find((candidate) => text.startsWith(candidate, at));
  if (!quote) return null;
  const start = at + quote.length;
  for (let i = start; i < text.length; i += text[i] === '\\' ? 2 : 1) {
    if (text.startsWith(quote, i)) return { value: unescape(text.slice(start, i)), end: i + quote.length };
  }
  return null;
}

/** An escape that means nothing, such as the `\d` of a pattern, stays as it was written. */
function unescape(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (whole, hex: string | undefined, letter: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : (ESCAPES[letter] ?? whole),
  );
}
