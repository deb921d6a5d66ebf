// Opens the desktop app, or, where it cannot run, serves the same workbench to a browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';

const hasDisplay =
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Importing the package downloads the binary the first time. */
async function findElectron() {
  const path = await import('electron').then(
    (module) => module.default,
    () => undefined,
  );
  return path && existsSync(path) ? path : undefined;
}

let stopped = false;

async function run(program, args) {
  // Editors built on Electron leave this set in their terminals, and it would turn the app into plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(program, args, { stdio: 'inherit', env });
  // Ctrl+C reaches the child from the terminal, and a second copy would cut its shutdown short.
  process.on('SIGINT', () => (stopped = true));
  process.on('SIGTERM', () => (stopped = child.kill()));
  const [code] = await once(child, 'exit');
  return code ?? 1;
}

function serveInstead(reason) {
  console.error(`${reason} Serving the same workbench to your browser instead.`);
  return run(process.execPath, [
    'dist/cli.js',
    'ui',
    ...(hasDisplay ? [] : ['--no-open']),
    ...process.argv.slice(2),
  ]);
}

async function start() {
  if (!hasDisplay) return serveInstead('There is no display for the desktop window.');
  const electron = await findElectron();
  if (!electron) return serveInstead("Electron's binary is missing and could not be downloaded.");
  const code = await run(electron, ['.']).catch(() => 1);
  return code === 0 || stopped ? code : serveInstead('The desktop window could not run.');
}

process.exitCode = await start();
