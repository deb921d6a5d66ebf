import { z } from 'zod';
import { egressSchema, policyOf } from './egress/policy.pure.ts';

export const DEFAULT_IMAGE = 'tackroom-sandbox';

const text = z.string().trim().min(1);

/** `sandbox` in a study file. */
export const sandboxSchema = z
  .strictObject({
    type: z.enum(['auto', 'docker', 'embedded']).default('auto'),
    image: text.default(DEFAULT_IMAGE),
    concurrency: z.int().min(1).max(1024).optional(),
    egress: egressSchema.optional(),
  })
  .refine(({ type, egress }) => type !== 'embedded' || policyOf(egress).mode === 'blocked', {
    path: ['egress'],
    error: 'needs a container, since the embedded sandbox has no network. Use type: docker, or remove it',
  });

export type SandboxSettings = z.infer<typeof sandboxSchema>;
