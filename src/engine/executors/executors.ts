import { builtin } from './builtin/solver.ts';
import type { Executor, ExecutorName } from './executor.ts';
import { codex } from './programs/codex.ts';
import type { Driver } from './programs/driver.ts';
import { opencode } from './programs/opencode.ts';
import { runProgram } from './programs/run.ts';

function driven(driver: Driver): Executor {
  const { name, release } = driver;
  return { name, surface: name, release, run: (...given) => runProgram(driver, ...given) };
}

export const EXECUTORS: Record<ExecutorName, Executor> = {
  builtin,
  opencode: driven(opencode),
  codex: driven(codex),
};
