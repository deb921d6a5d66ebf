import { z } from 'zod';
import { egressSchema, policyOf } from './egress/policy.pure.ts';

export const DEFAULT_IMAGE = 'tackroom-sandbox';
export const OFFICE_IMAGE = 'tackroom-office';

const text = z.string().trim().min(1);

const name = text.regex(/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/, 'must be lower-case letters, digits and dashes');
const quantities = z.record(
  text,
  text.regex(/^\d+(\.\d+)?([mkMGT]|[KMGT]i)?$/, 'must be a quantity, such as 500m or 2Gi'),
);

export const kubernetesSchema = z.strictObject({
  context: text.optional(),
  namespace: name.optional(),
  pullSecret: name.optional(),
  pullPolicy: z.enum(['IfNotPresent', 'Always', 'Never']).default('IfNotPresent'),
  /** A copy of the default image, for an `image` that lacks Node or Python. */
  runtimeImage: text.optional(),
  resources: z
    .strictObject({ requests: quantities.optional(), limits: quantities.optional() })
    .default({ requests: { cpu: '100m', memory: '256Mi' }, limits: { memory: '2Gi' } }),
  nodeSelector: z.record(text, z.string()).optional(),
  deadlineSeconds: z
    .int()
    .min(60)
    .max(2 ** 31 - 1)
    .default(6 * 3600),
});

export type KubernetesSettings = z.infer<typeof kubernetesSchema>;

/** `sandbox` in a study file. */
export const sandboxSchema = z
  .strictObject({
    type: z.enum(['auto', 'docker', 'embedded', 'kubernetes']).default('auto'),
    image: text.default(DEFAULT_IMAGE),
    concurrency: z.int().min(1).max(1024).optional(),
    egress: egressSchema.optional(),
    kubernetes: kubernetesSchema.optional(),
  })
  .refine(({ type, egress }) => type !== 'embedded' || policyOf(egress).mode === 'blocked', {
    path: ['egress'],
    error: 'needs a container, since the embedded sandbox has no network. Use type: docker, or remove it',
  })
  .refine(({ type, kubernetes }) => !kubernetes || type !== 'auto', {
    path: ['kubernetes'],
    error: 'needs type: kubernetes beside it',
  });

export type SandboxSettings = z.infer<typeof sandboxSchema>;
