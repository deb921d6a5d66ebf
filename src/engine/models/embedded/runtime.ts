import { exec, execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { InputError, messageOf } from '../../errors.ts';
import { resourcePath } from '../../paths.ts';
import { cacheFolder } from './files.ts';

/** `resources/embedded/lock.json` pins this version, and all that it depends on, by hash. */
export const RUNTIME_VERSION = '3.21.1';

/** By platform, node-llama-cpp's packages of binaries: the one that always works, and those for each kind of GPU. */
const BINARIES: Record<string, { always: string; cuda?: string[]; vulkan?: string[] }> = {
  'darwin-arm64': { always: 'mac-arm64-metal' },
  'darwin-x64': { always: 'mac-x64' },
  'linux-arm64': { always: 'linux-arm64' },
  'linux-x64': {
    always: 'linux-x64',
    cuda: ['linux-x64-cuda', 'linux-x64-cuda-ext'],
    vulkan: ['linux-x64-vulkan'],
  },
  'win32-arm64': { always: 'win-arm64' },
  'win32-x64': { always: 'win-x64', cuda: ['win-x64-cuda', 'win-x64-cuda-ext'], vulkan: ['win-x64-vulkan'] },
};

const PLATFORM = `${process.platform}-${process.arch}`;

const runtimeFolder = (): string => join(cacheFolder(), `node-llama-cpp-${RUNTIME_VERSION}-${PLATFORM}`);

export function runtimeEntry(folder = runtimeFolder()): string {
  return join(folder, 'node_modules', 'node-llama-cpp', 'dist', 'index.js');
}

export const hasRuntime = (): boolean => existsSync(runtimeEntry());

/** Installs node-llama-cpp with the binaries that this machine can use. A plain install would bring all of them. */
export async function installRuntime(signal: AbortSignal): Promise<void> {
  const binaries = BINARIES[PLATFORM];
  if (!binaries)
    throw new InputError(`Embedded models cannot run on ${PLATFORM}. Use Ollama or llama.cpp's server.`);
  await mkdir(dirname(runtimeFolder()), { recursive: true });
  const folder = await mkdtemp(`${runtimeFolder()}.`);
  try {
    await copyFile(resourcePath('embedded', 'lock.json'), join(folder, 'package-lock.json'));
    await npmInstall(folder, [binaries.always], signal);
    const gpus = await supportedGpus(folder, signal);
    const more = (['cuda', 'vulkan'] as const).flatMap((gpu) => (gpus.includes(gpu) && binaries[gpu]) || []);
    if (more.length) await npmInstall(folder, [binaries.always, ...more], signal);
    // Another process may have installed it meanwhile.
    if (!hasRuntime()) await rename(folder, runtimeFolder());
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** npm knows the user's registry, proxy and certificates. It runs no script of any package. */
async function npmInstall(folder: string, binaries: string[], signal: AbortSignal): Promise<void> {
  const names = ['node-llama-cpp', ...binaries.map((name) => `@node-llama-cpp/${name}`)];
  const dependencies = Object.fromEntries(names.map((name) => [name, RUNTIME_VERSION]));
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  // Through a shell, since on Windows npm is a batch file.
  await promisify(exec)(
    'npm install --prefix . --omit=optional --ignore-scripts --no-audit --no-fund --global=false --dry-run=false --loglevel=error',
    { cwd: folder, signal, windowsHide: true },
  ).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new InputError(
      `npm could not fetch node-llama-cpp, which runs embedded models: ${messageOf(error).trim()}\n` +
        'See that npm is on the PATH and reaches its registry, then try again.',
    );
  });
}

/** The runtime knows where each kind of driver lies. */
async function supportedGpus(folder: string, signal: AbortSignal): Promise<string> {
  const script = 'import(process.argv[1]).then((m) => m.getLlamaGpuTypes("supported")).then(console.log)';
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['-e', script, pathToFileURL(runtimeEntry(folder)).href],
    { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' }, signal, windowsHide: true },
  );
  return stdout;
}
