// The embedded sandbox's process.
import { Worker } from 'node:worker_threads';
import { WORKSPACE } from '../../engine/sandbox/sandbox.ts';
import { MIB } from '../protocol.ts';
import { serve } from '../serve.ts';
import { ShellFs } from './compatibility.ts';
import { memoryDisk } from './disk.ts';
import { startScript } from './script-host.ts';
import { execIn } from './shell.ts';

new Worker(new URL('watchdog.js', import.meta.url), { workerData: process.ppid });

// As in a container, so that no result depends on where the host stands.
process.env.TZ = 'UTC';

const fs = new ShellFs({}, { maxTotalBytes: 512 * MIB });
fs.mkdirSync(WORKSPACE);
fs.mkdirSync('/tmp');

serve({
  disk: memoryDisk(fs),
  exec: (command, options) => execIn(fs, command, options),
  listen: () => Promise.reject(new Error('The embedded sandbox has no sockets.')),
  startScript: (events) => startScript(fs, events),
});
