import { z } from 'zod';
import { ABLATIONS, METHOD_NAMES, MODES, READINGS } from '../../method/arm.ts';
import { DEMO_PROVIDER, providerSchema, type ProviderSettings, seesImages } from '../../models/settings.ts';
import { ROLE_MODES, STAGE_MODES, TOOL_MODES } from '../../models/profile.pure.ts';
import { kubernetesSchema } from '../../sandbox/settings.pure.ts';
import type { Manifest } from '../manifest.ts';
import { specSchema } from '../spec.ts';

/** In place of the suite's folder. */
const ELSEWHERE = '(not on this machine)';

const texts = z.array(z.string());
const model = z.string();

/** What is acted on, or shown in lists. Other fields pass as they are. */
const manifestSchema = z.looseObject({
  spec: specSchema.required({ name: true }).extend({ name: z.string() }),
  suiteFormat: z.string(),
  arms: z.array(
    z.looseObject({
      name: z.string(),
      method: z.enum(METHOD_NAMES),
      k: z.int().min(1).max(100),
      mode: z.enum(MODES),
      ablate: z.array(z.enum(ABLATIONS)),
      library: z.string().nullable(),
      reads: z.enum(READINGS),
      trainingTasks: z.int().min(0).max(100_000),
    }),
  ),
  models: z.object({ solver: model, improver: model, selector: model, reflector: model, judge: model }),
  providers: z.record(z.string(), z.union([z.object({ type: z.literal('demo') }), providerSchema])),
  profiles: z
    .record(
      z.string(),
      z.looseObject({
        tools: z.enum(TOOL_MODES),
        roles: z.enum(ROLE_MODES),
        stages: z.enum(STAGE_MODES),
        warnings: texts,
      }),
    )
    .optional(),
  scripted: z.boolean(),
  bundle: z.object({
    study: z.string(),
    inputs: z.boolean(),
    libraryChanges: texts,
    verifierEgress: z.string().optional(),
  }),
  sandbox: z.looseObject({ type: z.enum(['docker', 'kubernetes', 'embedded']) }),
  egress: z.looseObject({ mode: z.enum(['blocked', 'allow', 'open']), rules: texts, gaps: texts }),
});

/**
 * A manifest that names no folder, server, key or cluster, and opens no way out of a sandbox.
 * It is made on export to keep those private, and again on import, since anyone can write a bundle.
 */
export function detached(manifest: Manifest): Manifest {
  const { spec, sandbox, providers, suiteFormat } = manifest;
  const starter = /^starter(:.+)?$/.test(spec.tasks) ? spec.tasks : 'starter';
  return {
    ...manifest,
    folder: '',
    spec: {
      ...spec,
      tasks: suiteFormat === 'starter' ? starter : ELSEWHERE,
      harness: undefined,
      arms: spec.arms.map((arm) => (typeof arm === 'string' ? arm : { ...arm, harness: undefined })),
      select: { ...spec.select, splitFile: undefined },
      providers: {},
      grading: undefined,
      sandbox: { type: sandbox.type === 'embedded' ? 'embedded' : 'auto', image: spec.sandbox.image },
    },
    providers: Object.fromEntries(Object.entries(providers).map(([name, own]) => [name, unreachable(own)])),
    sandbox: {
      ...sandbox,
      ...(sandbox.type === 'docker' && { endpoint: '' }),
      ...(sandbox.type === 'kubernetes' && { settings: kubernetesSchema.parse({}) }),
    },
  };
}

function unreachable(settings: ProviderSettings): ProviderSettings {
  if (settings.type === 'demo') return DEMO_PROVIDER;
  const { keyEnv, project, location, folder, ...manner } = settings;
  // No name under .invalid ever resolves.
  return { ...manner, vision: seesImages(settings), type: 'openai', url: 'https://provider.invalid' };
}

/** The manifest of the study `id` as it is stored here. Keys are looked for in `dataDir` alone. */
export function admitted(json: string, id: string, dataDir: string): Manifest {
  const given: unknown = JSON.parse(json);
  const { data, error } = manifestSchema.safeParse(given);
  if (!data) throw new Error(`its manifest is wrong at ${error.issues[0]?.path.join('.') ?? ''}`);
  // The given one keeps the order of its fields, which a report repeats.
  const manifest = { ...(given as Manifest), spec: data.spec };
  return { ...detached(manifest), folder: dataDir, bundle: { ...data.bundle, study: id } };
}
