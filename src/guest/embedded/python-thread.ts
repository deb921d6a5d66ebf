// Runs CPython. It is a thread so that it can be stopped.
import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import { parentPort } from 'node:worker_threads';
import type { CreateModule, FileSystem } from './emscripten.ts';
import type { PythonEvent, PythonJob } from './python.ts';
import { isSystemPath, type Tree, type TreeNode } from './tree.ts';

const EXECUTABLE = '/usr/bin/python3';
const library = readFileSync(new URL('python313.zip', import.meta.url));

// With these names hidden, Emscripten finds neither Node nor a socket to reach for.
const createModule = Reflect.apply(
  compileFunction(
    `${readFileSync(new URL('python.cjs', import.meta.url), 'utf8')}\nreturn createPythonModule`,
    ['globalThis', 'process', 'require', 'fetch', 'WebSocket'],
  ),
  undefined,
  [{}],
) as CreateModule;

function emit(event: PythonEvent): void {
  parentPort?.postMessage(event);
}

async function run({ program, args, cwd, env, stdin, tree }: PythonJob): Promise<void> {
  const python = await createModule({
    thisProgram: EXECUTABLE,
    noInitialRun: true,
    instantiateWasm: (imports, done) => done(new WebAssembly.Instance(program, imports)),
    printErr: () => {},
    preRun({ ENV, FS }) {
      Object.assign(ENV, env);
      // Python finds its library by looking around its own path.
      for (const folder of ['/usr/bin', '/usr/lib/python3.13/lib-dynload']) FS.mkdirTree(folder);
      FS.writeFile(EXECUTABLE, new Uint8Array(), { canOwn: true });
      FS.writeFile('/usr/lib/python313.zip', library, { canOwn: true });
      // Its bytes are shared with later runs.
      FS.chmod('/usr/lib/python313.zip', 0o444);
      for (const folder of ['/home/web_user', '/home']) FS.rmdir(folder);
      copyIn(FS, tree);
      FS.mkdirTree(cwd);
      FS.chdir(cwd);
    },
  });
  connectStreams(python.FS, stdin);
  const exitCode = python.callMain(['-B', '-X', 'utf8', ...args]);
  emit({ exitCode, tree: new Map(copyOut(python.FS, '')) });
}

/** Emscripten's own streams are terminals that move a byte at a time. */
function connectStreams(FS: FileSystem, stdin: Uint8Array): void {
  let unread = stdin;
  FS.registerDevice(FS.makedev(64, 0), {
    read(_, heap, offset, length) {
      const bytes = unread.subarray(0, length);
      unread = unread.subarray(length);
      heap.set(bytes, offset);
      return bytes.length;
    },
  });
  for (const [minor, stream] of (['stdout', 'stderr'] as const).entries()) {
    FS.registerDevice(FS.makedev(64, minor + 1), {
      write(_, heap, offset, length) {
        emit({ stream, bytes: new Uint8Array(heap.subarray(offset, offset + length)) });
        return length;
      },
    });
  }
  for (const [fd, path] of ['/dev/stdin', '/dev/stdout', '/dev/stderr'].entries()) {
    FS.close(FS.getStream(fd));
    FS.unlink(path);
    FS.mkdev(path, FS.makedev(64, fd));
    FS.open(path, fd === 0 ? 'r' : 'w');
  }
}

function copyIn(FS: FileSystem, tree: Tree): void {
  for (const [path, node] of tree) {
    if (node.kind === 'folder') {
      FS.mkdirTree(path);
    } else if (node.kind === 'link') {
      FS.symlink(node.target, path);
    } else {
      // Small arrays may share their memory with others, so only whole ones are handed over.
      FS.writeFile(path, node.bytes, { canOwn: node.bytes.length === node.bytes.buffer.byteLength });
      FS.chmod(path, node.mode);
      FS.utime(path, node.mtimeMs, node.mtimeMs);
    }
  }
}

function* copyOut(FS: FileSystem, folder: string): Generator<[string, TreeNode]> {
  for (const name of FS.readdir(folder || '/')) {
    const path = `${folder}/${name}`;
    if (name === '.' || name === '..' || isSystemPath(path)) continue;
    const { mode, mtime } = FS.lstat(path);
    if (FS.isDir(mode)) {
      yield [path, { kind: 'folder' }];
      yield* copyOut(FS, path);
    } else if (FS.isLink(mode)) {
      yield [path, { kind: 'link', target: FS.lookupPath(path, { follow: false }).node.link }];
    } else if (FS.isFile(mode)) {
      FS.chmod(path, 0o400);
      yield [path, { kind: 'file', bytes: FS.readFile(path), mode: mode & 0o777, mtimeMs: mtime.getTime() }];
    }
  }
}

parentPort?.on('message', (job: PythonJob) => void run(job));
