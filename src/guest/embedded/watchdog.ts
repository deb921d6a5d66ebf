// A thread of its own, because a busy shell never yields the main one.
import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { MIB } from '../protocol.ts';

const MEMORY_MIB = 2048;
const host = workerData as number;

function hostIsAlive(): boolean {
  try {
    return process.ppid === host && process.kill(host, 0);
  } catch {
    return false;
  }
}

setInterval(() => {
  const overLimit = process.memoryUsage.rss() > MEMORY_MIB * MIB;
  if (overLimit) writeSync(2, `it ran out of memory (${MEMORY_MIB} MiB)\n`);
  if (overLimit || !hostIsAlive()) process.kill(process.pid, 'SIGKILL');
}, 100);
