import type { PlannedJob } from '../jobs/graph.pure.ts';
import { type Arm, keepsLessons, type Method } from './arm.ts';
import { base } from './arms/base.ts';
import { bestOfK } from './arms/best-of-k.ts';
import { direct } from './arms/direct.ts';
import { harnessScaling } from './arms/harness-scaling.ts';
import { harness2 } from './arms/harness2.ts';
import { lean } from './arms/lean.ts';
import { metaHarness } from './arms/meta-harness.ts';
import { reasoningBank } from './arms/reasoning-bank.ts';

export const METHODS: Record<Arm['method'], Method> = {
  base,
  harness2,
  'best-of-k': bestOfK,
  'harness-scaling': harnessScaling,
  'reasoning-bank': reasoningBank,
  'meta-harness': metaHarness,
  direct,
  lean,
};

export function graphOf(arm: Arm, training: number | null = null): PlannedJob[] {
  return METHODS[arm.method].graph(arm, training);
}

/** Whether an arm's tasks wait for the lessons of the earlier ones in their domain. */
export function takesTurns(arm: Arm): boolean {
  return METHODS[arm.method].learns && keepsLessons(arm);
}
