/** An immutable tree of text files, by relative path with `/` between segments. */
export type Harness = ReadonlyMap<string, string>;

export function sameHarness(a: Harness, b: Harness): boolean {
  return a.size === b.size && Array.from(a).every(([path, text]) => b.get(path) === text);
}

/** Every path that any of the harnesses holds, in an order that no locale changes. */
export function pathsOf(...harnesses: Harness[]): string[] {
  return [...new Set(harnesses.flatMap((harness) => [...harness.keys()]))].sort();
}
