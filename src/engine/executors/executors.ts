import { builtin } from './builtin/solver.ts';
import type { Executor, ExecutorName } from './executor.ts';

export const EXECUTORS: Record<ExecutorName, Executor> = { builtin };
