export interface FileContent {
  readonly bytes: Uint8Array;
  readonly executable?: boolean;
}

/** Regular files by relative path, with `/` between segments on every platform. */
export type Files = ReadonlyMap<string, FileContent>;

const decoder = new TextDecoder();

/** UTF-8, less any byte order mark. */
export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export function textFiles(texts: Iterable<readonly [string, string]>): Files {
  return new Map(Array.from(texts, ([path, text]) => [path, { bytes: Buffer.from(text) }]));
}

/** The same entries, moved into `folder`. */
export function under<T>(folder: string, files: Iterable<readonly [string, T]>): Map<string, T> {
  return new Map(Array.from(files, ([path, content]) => [`${folder}/${path}`, content]));
}
