import { z } from 'zod';
import { lastPreflight, listModels, preflightModel, pullModel } from '../../engine/models/catalog.ts';
import { embeddedModels, modelThatFits, removeModel } from '../../engine/models/embedded/files.ts';
import { keySource, saveKey } from '../../engine/models/keys.ts';
import {
  findProvider,
  listProviders,
  removeProvider,
  saveProvider,
  setPrice,
} from '../../engine/models/saved.ts';
import {
  isLocal,
  priceOf,
  priceSchema,
  type ProviderBlock,
  providerNameSchema,
  providerSchema,
  splitModel,
} from '../../engine/models/settings.ts';
import { buildImage, DEFAULT_IMAGE } from '../../engine/sandbox/index.ts';
import {
  sandboxDefaults,
  sandboxDefaultsSchema,
  setSandboxDefaults,
} from '../../engine/study/sandbox-defaults.ts';
import { phraseIssue } from '../../engine/yaml/issues.ts';
import { announceChange } from '../changes.ts';
import { offThread } from '../off-thread.ts';
import { dismissOperation, listOperations, startOperation } from '../operations.ts';
import { procedure } from '../procedure.ts';
import type * as SettingsWork from '../work/settings.ts';

const work = offThread<typeof SettingsWork>('settings');

const provider = z.string();
const providerForm = providerSchema.extend({ name: providerNameSchema });
const model = z
  .string()
  .trim()
  .regex(/^[^/]+\/\S+$/, 'Name a model, without spaces.');
const optionalText = z
  .string()
  .trim()
  .transform((text) => text || undefined);

export const settings = {
  about: procedure.handler(({ context }) => work.about(context.store)),

  /** `key` says where a key is, never what it is. */
  providers: procedure.handler(({ context: { store } }) =>
    listProviders(store).map((known) => ({
      ...known,
      local: isLocal(known.settings),
      key: known.settings.keyEnv ? keySource(store.dir, known.settings.keyEnv) : null,
    })),
  ),

  /** Returns what is wrong, by field. It saves only if nothing is. */
  saveProvider: procedure
    .input(z.object({ name: z.string(), block: z.custom<ProviderBlock>() }))
    .handler(({ context, input: { name, block } }) => {
      const { error } = providerForm.safeParse({ ...block, name }, { error: phraseIssue });
      if (!error) saveProvider(context.store, name, block);
      const faults = error?.issues.map(
        ({ path, message }) => [String(path[0]), `This ${message.replace(/\.$/, '')}.`] as const,
      );
      return new Map(faults);
    }),

  removeProvider: procedure
    .input(z.object({ name: provider }))
    .handler(({ context, input }) => removeProvider(context.store, input.name)),

  saveKey: procedure
    .input(z.object({ variable: z.string(), key: z.string().nullable() }))
    .handler(({ context, input }) => {
      saveKey(context.store.dir, input.variable, input.key);
      announceChange();
    }),

  /** Asks the provider's server. */
  served: procedure
    .input(z.object({ provider }))
    .handler(({ context, input, signal }) =>
      listModels(context.store, input.provider, signal ?? new AbortController().signal),
    ),

  /** What is on record about some of a provider's models. */
  records: procedure
    .input(z.object({ provider, models: z.array(z.string()) }))
    .handler(({ context: { store }, input }) => {
      const known = findProvider(store, input.provider).settings;
      return input.models.map((id) => ({
        id,
        price: priceOf(known, id),
        preflight: lastPreflight(store, known, id),
      }));
    }),

  models: procedure.handler(({ context }) => work.modelChoices(context.store)),

  setPrice: procedure
    .input(z.object({ model, price: priceSchema.nullable() }))
    .handler(({ context, input }) => setPrice(context.store, input.model, input.price)),

  pull: procedure.input(z.object({ model })).handler(({ context, input }) =>
    startOperation({ kind: 'pull', subject: input.model }, async (report, signal) => {
      for await (const { status, completed, total } of pullModel(context.store, input.model, signal))
        report(status, { completed, total });
    }),
  ),

  /** The embedded models, and the name of the one that suits this machine, if any does. */
  embedded: procedure.handler(() => ({ models: embeddedModels(), auto: modelThatFits()?.id ?? null })),

  removeModel: procedure
    .input(z.object({ model }))
    .handler(({ input }) => removeModel(splitModel(input.model).model).then(announceChange)),

  preflight: procedure
    .input(z.object({ model }))
    .handler(({ context, input }) =>
      startOperation({ kind: 'preflight', subject: input.model }, (report, signal) =>
        preflightModel(context.store, input.model, { signal, onStep: report }),
      ),
    ),

  sandbox: procedure.handler(({ context }) => sandboxDefaults(context.store)),

  setSandbox: procedure
    .input(sandboxDefaultsSchema)
    .handler(({ context, input }) => setSandboxDefaults(context.store, input)),

  checks: procedure.handler(({ context }) => work.checks(context.store)),

  build: procedure
    .input(z.object({ from: optionalText, network: optionalText }))
    .handler(({ input }) =>
      startOperation({ kind: 'build', subject: DEFAULT_IMAGE }, (report) => buildImage(input, report)),
    ),

  operations: procedure.handler(() => listOperations()),

  dismiss: procedure
    .input(z.object({ kind: z.enum(['pull', 'preflight', 'build']), subject: z.string() }))
    .handler(({ input }) => dismissOperation(input)),
};
