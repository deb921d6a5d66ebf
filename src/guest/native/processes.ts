import type { ChildProcess } from 'node:child_process';
import { writeFileSync } from 'node:fs';

/** When memory runs out, the kernel then picks the child, or what it started, before guest. */
export function sacrificeFirst({ pid }: ChildProcess): void {
  try {
    if (pid) writeFileSync(`/proc/${pid}/oom_score_adj`, '1000');
  } catch {
    // It has already exited.
  }
}

/** For a child that was spawned `detached`. */
export function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // The group is already empty.
  }
}
