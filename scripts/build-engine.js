import { build } from 'esbuild';
import { rmSync } from 'node:fs';
import { buildSandboxPrograms } from './build-sandbox.js';

/** Each command is a chunk of its own, so that a command pays only for the code it runs. */
export async function buildEngine() {
  rmSync('dist/chunks', { recursive: true, force: true });
  await Promise.all([
    build({
      entryPoints: {
        cli: 'src/cli/index.ts',
        'api-worker': 'src/api/worker.ts',
        'apply-guard': 'src/engine/study/refine/guard.ts',
      },
      outdir: 'dist',
      chunkNames: 'chunks/[name]-[hash]',
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      packages: 'external',
    }),
    buildSandboxPrograms(),
  ]);
}
