import type { Duplex } from 'node:stream';
import type { FileContent, Files } from '../files.ts';
import type { OwnContainer } from '../tasks/workspace.ts';

export const WORKSPACE = '/workspace';

/**
 * One disposable place where model-written code runs. Relative paths start at the working folder.
 *
 * Any method throws `SandboxLostError` once what ran inside has wrecked the sandbox, and `OutageError`
 * when the fault lies with whatever hosts it.
 */
export interface Sandbox {
  /** Runs a shell command in the working folder. A timeout or an abort kills its whole process group. */
  exec(command: string, options: ExecOptions): Promise<ExecResult>;
  /** Creates folders as needed. Throws `SandboxFileError`. */
  write(files: Files): Promise<void>;
  /** Throws `SandboxFileError` unless the path is a regular file within the size limit. */
  read(path: string): Promise<Uint8Array>;
  /** The regular files below `folder`, by paths relative to it. A missing folder holds none. */
  collect(folder: string): Promise<Collected>;
  /** What each of these folders itself holds, for a walk that the caller steers. `''` is the working folder. */
  list(folders: string[]): Promise<Listed[]>;
  /** What changed in the working folder since the last call. The first call only takes the baseline. */
  changes(): Promise<FileChange[]>;
  /** Only of a task's own container. Throws `SandboxFileError` past the limit of `collect`. */
  state(isIgnored: (path: string) => boolean): Promise<ContainerState>;
  /**
   * Starts a long-lived JavaScript worker inside the sandbox. `source` is a CommonJS script that sets
   * `module.exports` to an async function from one JSON value to another.
   */
  worker(source: string): Promise<SandboxWorker>;
  /**
   * Listens at `LISTEN_HOST` inside, on a free port unless given one, and resolves to it. Anything there can
   * connect, so what arrives is untrusted. The embedded sandbox has no sockets, and refuses.
   */
  listen(accept: (connection: Duplex) => void, port?: number): Promise<number>;
  /** Sets variables for every process that a container starts from now on. */
  setEnvironment(env: Record<string, string>): Promise<void>;
  /** Ends everything inside. Safe to call twice, and never throws. */
  close(): Promise<void>;
}

export interface ExecOptions {
  timeoutMs: number;
  stdin?: string;
  signal?: AbortSignal;
  /** Added to the command's environment. */
  env?: Record<string, string>;
  /**
   * Gets all output as it comes, with no limit, and must not throw. A chunk may end within a line or a
   * character. The embedded sandbox calls it only as the command ends.
   */
  onOutput?: (stream: 'stdout' | 'stderr', chunk: Buffer) => void;
}

export interface ExecResult {
  /** Null if the command was killed. */
  exitCode: number | null;
  timedOut: boolean;
  /** Past the output limit a stream keeps its start and its end, and says between them what was cut. */
  stdout: string;
  stderr: string;
}

export interface Collected {
  files: Files;
  /** Links, devices, unsafe names and whatever passed a limit. */
  skipped: { path: string; reason: string }[];
}

export interface Listed {
  /** From the working folder. It need not be safe. */
  path: string;
  /** A folder that cannot be read is listed itself, as `special`. */
  kind: 'file' | 'folder' | 'link' | 'special';
  executable: boolean;
  /** As the store names a blob. Null unless it is a file that can be read. */
  hash: string | null;
}

export interface FileChange {
  path: string;
  change: 'added' | 'modified' | 'removed';
}

export interface SandboxWorker {
  /** Throws `WorkerError` if the script threw, died or ran out of time. The reply is untrusted. */
  call(message: unknown, timeoutMs: number): Promise<unknown>;
}

/** Files that many sandboxes start with. Large sets are staged once per `id`, not sent each time. */
export interface StagedFiles {
  /** A hash of the contents. */
  id: string;
  /** Relative to the working folder. */
  folder: string;
  bytes: number;
  /** How many files there are, where they may be many. */
  count?: number;
  load(): Files;
}

/** How a container differs from its image. Paths are absolute. */
export interface ContainerState {
  /** A tar archive of all that is new or changed, with links, modes and owners. */
  layer: Uint8Array;
  removed: string[];
  /** What the layer holds. Null for anything but a regular file. */
  written: ReadonlyMap<string, FileContent | null>;
}

export interface OwnRequest extends OwnContainer {
  /** Folders to make, that any user may write to. */
  open: readonly string[];
  /** An earlier container's, to start from. */
  layer?: Uint8Array;
}

export interface SandboxRequest {
  /** Only Docker can give one. */
  own?: OwnRequest;
  staged?: StagedFiles;
}

/** Hands out fresh sandboxes, and starts them ahead of need. */
export interface SandboxProvider {
  /** Throws `OutageError` if none can be started. */
  open(request?: SandboxRequest): Promise<Sandbox>;
  /** Removes every sandbox and all else that this provider made. */
  close(): Promise<void>;
}

/** The agent's own doing: it killed `guest`, or ran the sandbox out of memory. */
export class SandboxLostError extends Error {
  override readonly name = 'SandboxLostError';
}

/** A file could not be read or written. The message is fit for a model to read. */
export class SandboxFileError extends Error {
  override readonly name = 'SandboxFileError';
}

export class WorkerError extends Error {
  override readonly name = 'WorkerError';
}
