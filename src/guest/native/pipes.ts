// Node gives a child sockets for its streams, and a socket cannot be opened as /dev/stdin or /dev/stderr,
// which scripts often do. So commands get real pipes and files, none of which keeps a name.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { constants, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';

const READ_END = constants.O_RDONLY | constants.O_NONBLOCK;

/** Descriptors that hold on to pipes which no command is using. */
const idle: number[] = [];

const scratchPath = (): string => `/dev/shm/${randomUUID()}`;

function openAndUnlink(path: string, flags: number): number {
  const fd = openSync(path, flags);
  unlinkSync(path);
  return fd;
}

function takePipe(): number {
  const pipe = idle.pop();
  if (pipe !== undefined) return pipe;
  const paths = [scratchPath(), scratchPath()];
  execFileSync('mkfifo', paths);
  idle.push(...paths.map((path) => openAndUnlink(path, READ_END)));
  return takePipe();
}

/** The caller closes `writeEnd`. Resolves `drained` once every writer has, and the pipe is then reused. */
export function openPipe(onData: (chunk: Buffer) => void): { writeEnd: number; drained: Promise<void> } {
  const pipe = takePipe();
  const path = `/proc/self/fd/${pipe}`;
  const reader = new Socket({ fd: openSync(path, READ_END), readable: true, writable: false });
  const writeEnd = openSync(path, constants.O_WRONLY);
  reader.on('data', onData);
  const drained = new Promise<void>((resolve) => {
    reader.on('end', () => {
      idle.push(pipe);
      resolve();
    });
  });
  return { writeEnd, drained };
}

/** A descriptor that reads `contents`. The caller closes it. */
export function openInput(contents: string | Buffer): number {
  if (contents.length === 0) return openSync('/dev/null', constants.O_RDONLY);
  const path = scratchPath();
  writeFileSync(path, contents);
  return openAndUnlink(path, constants.O_RDONLY);
}
