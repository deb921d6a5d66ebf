// The time and peak memory of the built command line as it exports and imports a large study.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtPath } from '../src/engine/paths.ts';
import { putBlob } from '../src/engine/store/blobs.ts';
import { openStore } from '../src/engine/store/store.ts';
import { largeStudy } from './support/large-study.ts';

const PEAK = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

function measure(args: string[]) {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', PEAK, builtPath('cli.js'), ...args], {
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
  const seconds = (ms: number) => (ms / 1000).toFixed(1);
  return `${seconds(performance.now() - started)} s (CPU ${seconds((userCPUTime + systemCPUTime) / 1000)}), ${Math.round(maxRSS / 1024)} MiB`;
}

const rows: Record<string, Record<string, string>> = {};
for (const rollouts of [600, 6000]) {
  const dir = mkdtempSync(join(tmpdir(), 'tackroom-bench-'));
  try {
    const store = openStore(join(dir, 'here'));
    const id = await largeStudy(store, rollouts);
    store.write(() => {
      for (const step of store.all<{ id: number }>('SELECT id FROM steps')) {
        const output = putBlob(store, `A line of the output of step ${step.id}.\n`.repeat(50));
        store.run('UPDATE steps SET output = ? WHERE id = ?', output, step.id);
      }
    });
    store.close();
    const file = join(dir, 'study.tackroom');
    rows[`${rollouts} rollouts`] = {
      export: measure(['--data', store.dir, 'export', id, '--format', 'bundle', '-o', file]),
      import: measure(['--data', join(dir, 'there'), 'import', file]),
      file: `${(statSync(file).size / 2 ** 20).toFixed(1)} MiB`,
    };
  } finally {
    rmSync(dir, { recursive: true });
  }
}
console.table(rows);
