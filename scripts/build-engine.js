import { build } from 'esbuild';
import { readFileSync, rmSync } from 'node:fs';
import { buildSandboxPrograms, SWITCHED_OFF } from './build-sandbox.js';
import { writeLicences } from './licences.js';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
// Every command loads zod, which is far quicker as one file. It is also installed, as the AI SDK's peer.
const INSTALLED = Object.keys(dependencies).filter((name) => name !== 'zod');

export async function buildEngine() {
  const [host, sandbox] = await Promise.all([buildHost(), buildSandboxPrograms()]);
  refuseLostExports(host.metafile);
  writeLicences([host, ...sandbox]);
}

/**
 * Each command is a chunk of its own, so that a command pays only for the code it runs. `dependencies` stay
 * outside, and every other library is bundled.
 */
function buildHost() {
  rmSync('dist/chunks', { recursive: true, force: true });
  return build({
    entryPoints: {
      cli: 'src/cli/index.ts',
      'api-worker': 'src/api/worker.ts',
      'model-worker': 'src/engine/models/embedded/worker.ts',
      'apply-guard': 'src/engine/study/refine/guard.ts',
      'janitor/janitor': 'src/engine/sandbox/janitor.ts',
    },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: [...INSTALLED, ...SWITCHED_OFF],
    // For the libraries that are CommonJS.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    metafile: true,
  });
}

/** A chunk made of a CommonJS module exports only `default`, and tests that run from source would not notice. */
function refuseLostExports({ inputs }) {
  for (const [file, { imports }] of Object.entries(inputs)) {
    const lost = imports.find(
      ({ kind, path }) => kind === 'dynamic-import' && inputs[path]?.format === 'cjs',
    );
    if (lost)
      throw new Error(`${file} loads ${lost.original} with import(), so it must be among the dependencies.`);
  }
}
