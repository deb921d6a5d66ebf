import type { Arm, Method } from './arm.ts';
import { base } from './arms/base.ts';
import { harness2 } from './arms/harness2.ts';

export const METHODS: Record<Arm['method'], Method> = { base, harness2 };
