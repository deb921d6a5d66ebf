// The form edits a study file's text, which stays the one truth. Comments and order survive each edit.
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  visit,
  type YAMLMap,
} from 'yaml';

export type Settings = Record<string, unknown>;

export const isRecord = (value: unknown): value is Settings =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const parse = (text: string): Document => parseDocument(text, { merge: true });

/** Null while the text is not a map of settings. */
export function settingsIn(text: string): Settings | null {
  const document = parse(text);
  if (document.errors.length) return null;
  try {
    const value: unknown = document.toJS() ?? {};
    return isRecord(value) ? value : null;
  } catch {
    return null; // An alias names no anchor.
  }
}

const fold = (word: unknown): string =>
  String(word)
    .toLowerCase()
    .replace(/[\s_-]/g, '');

/** The engine takes `per_domain` for `perDomain`, and `Base` for `base`, so the form does too. */
export const isSpelling = (typed: unknown, word: string): boolean => fold(typed) === fold(word);

const keyIn = (map: Settings, name: string): string =>
  Object.keys(map).find((key) => isSpelling(key, name)) ?? name;

/** `path` has a dot between names. */
export function valueAt(settings: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce((outer, name) => (isRecord(outer) ? outer[keyIn(outer, name)] : undefined), settings);
}

/** Undefined removes a setting, and any map around it that is then empty. */
export function changed(outer: unknown, [name, ...rest]: string[], value: unknown): unknown {
  if (name === undefined) return value;
  const map = isRecord(outer) ? outer : {};
  const key = keyIn(map, name);
  const entries = Object.entries({ ...map, [key]: changed(map[key], rest, value) }).filter(
    ([, inner]) => inner !== undefined,
  );
  return entries.length ? Object.fromEntries(entries) : undefined;
}

/** The text with these settings, by path, changed. */
export function withSettings(text: string, changes: Settings): string {
  const document = parse(text);
  const wanted = Object.entries(changes).reduce<unknown>(
    (settings, [path, value]) => changed(settings, path.split('.'), value),
    document.toJS(),
  );
  const orphans: string[] = [];
  document.contents = mend({ document, orphans }, document.contents, wanted ?? {}, 0);
  document.comment = [...orphans, document.comment].filter(Boolean).join('\n') || null;
  const written = tightened(document.toString({ lineWidth: 0 }));
  return text.includes('\r\n') ? written.replace(/\r?\n/g, '\r\n') : written;
}

/** The library pads lists and maps alike, but people write `[a, b]` and `{ a: b }`. */
function tightened(text: string): string {
  const padding = new Set<number>();
  visit(parse(text), {
    Seq(_, { flow, range }) {
      if (flow && range && text[range[0] + 1] === ' ') padding.add(range[0] + 1).add(range[1] - 2);
    },
  });
  return text.replace(/ /g, (space, offset: number) => (padding.has(offset) ? '' : space));
}

interface Mending {
  document: Document;
  /** Comments whose setting has gone. They move to the end of the file. */
  orphans: string[];
}

function holds({ document }: Mending, node: Node, value: unknown): boolean {
  try {
    return JSON.stringify(node.toJS(document)) === JSON.stringify(value);
  } catch {
    return false; // It holds an alias whose anchor has just gone.
  }
}

/** The node for `value`, made of as much of `node` as will serve. */
function mend(mending: Mending, node: unknown, value: unknown, depth: number): Node {
  if (isNode(node) && holds(mending, node, value)) return node;
  if (isMap(node) && isRecord(value)) return mendMap(mending, node, value, depth);
  if (isSeq(node) && Array.isArray(value)) {
    const spare = new Set(node.items);
    const kept = value.map((item) =>
      [...spare].find((old) => isNode(old) && holds(mending, old, item) && spare.delete(old)),
    );
    const olds = kept.map(
      (twin, index) => twin ?? (spare.delete(node.items[index]) ? node.items[index] : undefined),
    );
    node.items = value.map((item, index) => mend(mending, olds[index], item, depth + 1));
    if (value.some(isRecord)) node.flow = false;
    for (const gone of spare) orphan(mending, gone);
    return node;
  }

  const flow = Array.isArray(value) ? !value.some(isRecord) : depth > 1;
  const made: Node = mending.document.createNode(Array.isArray(value) ? [] : isRecord(value) ? {} : value, {
    flow,
  });
  if (isNode(node)) {
    Object.assign(made, {
      comment: node.comment,
      commentBefore: node.commentBefore,
      spaceBefore: node.spaceBefore,
    });
    if (!isScalar(node) && !isAlias(node)) for (const item of node.items) orphan(mending, item);
  }
  return isScalar(made) ? made : mend(mending, made, value, depth);
}

function mendMap(mending: Mending, map: YAMLMap, value: Settings, depth: number): YAMLMap {
  const nameOf = ({ key }: Pair): string => String(isScalar(key) ? key.value : key);
  const missing = new Set(Object.keys(value));
  const pairs: Pair[] = [];
  for (const pair of map.items) {
    if (missing.delete(nameOf(pair))) pairs.push(pair);
    else orphan(mending, pair);
  }
  map.items = [...pairs, ...Array.from(missing, (name) => mending.document.createPair(name, null))];
  for (const pair of map.items) pair.value = mend(mending, pair.value, value[nameOf(pair)], depth + 1);
  return map;
}

function orphan({ orphans }: Mending, gone: unknown): void {
  const parts = isNode(gone) || !isRecord(gone) ? [gone] : [gone.key, gone.value];
  for (const part of parts.filter(isNode)) {
    visit(part, {
      Node(_, { commentBefore, comment }) {
        orphans.push(...[commentBefore, comment].filter((note) => typeof note === 'string'));
      },
    });
  }
}
