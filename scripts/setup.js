// Installs and builds whatever is missing or stale, so that npm scripts work on a fresh clone.
// It uses Node alone: nothing else is installed when it first runs.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

function fingerprint(paths) {
  const hash = createHash('sha256').update(process.versions.modules);
  for (const path of paths) hash.update(path).update(readFileSync(path));
  return hash.digest('hex');
}

function filesUnder(dir) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

function runIfStale(command, stamp, inputs) {
  const current = fingerprint(inputs);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === current) return;
  console.error(`> ${command}`);
  // Output goes to stderr, which keeps stdout for the command that follows.
  execSync(command, { stdio: ['ignore', 2, 2] });
  writeFileSync(stamp, current);
}

// Install scripts would compile optional add-ons that Tackroom never loads. Only SQLite on Node 20 needs one.
const install = ['npm ci --include=dev --ignore-scripts --loglevel=error'];
if (Number(process.versions.napi) < 10) install.push('npm rebuild better-sqlite3-node20');

runIfStale(install.join(' && '), 'node_modules/.tackroom-stamp', ['package-lock.json']);
runIfStale('npm run --silent build', 'dist/.stamp', [
  'package-lock.json',
  'electron.vite.config.ts',
  ...filesUnder('src'),
  ...filesUnder('scripts'),
]);
