/** The part of Emscripten's interface that running CPython takes. */
export type CreateModule = (options: {
  thisProgram: string;
  noInitialRun: true;
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  preRun(module: Module): void;
  printErr(line: string): void;
}) => Promise<Module>;

export interface Module {
  ENV: Record<string, string>;
  FS: FileSystem;
  callMain(args: string[]): number;
}

type Transfer = (stream: unknown, heap: Int8Array, offset: number, length: number) => number;

export interface FileSystem {
  chdir(path: string): void;
  chmod(path: string, mode: number): void;
  close(stream: unknown): void;
  getStream(fd: number): unknown;
  isDir(mode: number): boolean;
  isFile(mode: number): boolean;
  isLink(mode: number): boolean;
  lookupPath(path: string, options: { follow: boolean }): { node: { link: string } };
  lstat(path: string): { mode: number; mtime: Date };
  makedev(major: number, minor: number): number;
  mkdev(path: string, device: number): void;
  mkdirTree(path: string): void;
  open(path: string, flags: string): void;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array;
  registerDevice(device: number, operations: { read?: Transfer; write?: Transfer }): void;
  rmdir(path: string): void;
  symlink(target: string, path: string): void;
  unlink(path: string): void;
  utime(path: string, atimeMs: number, mtimeMs: number): void;
  writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
}
