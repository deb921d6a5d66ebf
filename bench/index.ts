// Runs every benchmark, or those whose names are given: `npm run bench -- sandbox`.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const wanted = process.argv.slice(2);
const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);

for (const name of wanted.length ? wanted : all) {
  if (!all.includes(name))
    throw new Error(`There is no benchmark "${name}". Choose from: ${all.join(', ')}.`);
  console.log(`\n# ${name}\n`);
  // A process each, so that none inherits another's memory or warmed-up code.
  const script = join(import.meta.dirname, `${name}.bench.ts`);
  if (spawnSync(process.execPath, [...process.execArgv, script], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
