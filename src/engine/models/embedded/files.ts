import { existsSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { InputError } from '../../errors.ts';
import { formatBytes } from '../../figures.pure.ts';
import { suggest } from '../../suggest.ts';
import type { ModelInfo } from '../chat.ts';
import { OFFERED_MODELS, type OfferedModel } from './offered.ts';

/** A file in a repository of Hugging Face. */
export interface HubFile {
  repository: string;
  quantization: string;
}

/** Where an embedded model's weights lie, and where they come from if Tackroom fetches them. */
export interface ModelFile {
  path: string;
  hub: HubFile | null;
}

const HUB_NAME = /^hf:([\w][\w.-]*\/[\w][\w.-]*)(?::(\w[\w.-]*))?$/;
const USUAL_QUANTIZATION = 'Q4_K_M';
/** Between the parts of a model's name, in the name of its file. */
const SEPARATOR = '+';

/** Holds the models and the runtime. Every data folder shares it. */
export function cacheFolder(): string {
  return resolve([process.env.TACKROOM_CACHE].find(Boolean) ?? envPaths('tackroom', { suffix: '' }).cache);
}

export const modelsFolder = (): string => join(cacheFolder(), 'models');

/** `model` is the part of its name after the provider. A relative path starts at `folder`. */
export function modelFileOf(model: string, folder = process.cwd()): ModelFile {
  const [, repository, quantization = USUAL_QUANTIZATION] = HUB_NAME.exec(model) ?? [];
  const hub = repository
    ? { repository, quantization: quantization.toUpperCase() }
    : OFFERED_MODELS.find(({ id }) => id === model.toLowerCase());
  if (hub) {
    const name = [...hub.repository.split('/'), hub.quantization].join(SEPARATOR);
    return { path: join(modelsFolder(), `${name}.gguf`), hub };
  }
  if (/\.gguf$/i.test(model))
    return { path: resolve(folder, model.replace(/^~(?=[/\\])/, homedir())), hub: null };
  const ids = OFFERED_MODELS.map(({ id }) => id);
  throw new InputError(
    `There is no embedded model "${model}". ${suggest(model, ids)} Any other is named embedded/hf:OWNER/REPOSITORY:QUANTIZATION, or by its file, as in embedded/./my.gguf.`,
  );
}

/** The models that have been downloaded. */
export function downloadedModels(): ModelInfo[] {
  const folder = modelsFolder();
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const [owner, repository, quantization] = name.replace(/\.gguf$/, '').split(SEPARATOR);
    if (!name.endsWith('.gguf') || !quantization) return [];
    const path = join(folder, name);
    const offered = OFFERED_MODELS.find(({ id }) => modelFileOf(id).path === path);
    const id = offered?.id ?? `hf:${owner ?? ''}/${repository ?? ''}:${quantization}`;
    return [{ id, bytes: statSync(path).size }];
  });
}

export interface EmbeddedModel {
  /** As a study names it. */
  name: string;
  /** Roughly, unless it is downloaded. */
  bytes: number;
  downloaded: boolean;
  /** This machine has the memory for it. */
  fits: boolean;
}

/** Those on offer, and then any others that have been downloaded. */
export function embeddedModels(): EmbeddedModel[] {
  const sizes = new Map(downloadedModels().map(({ id, bytes = 0 }) => [id, bytes]));
  return Array.from(new Set([...OFFERED_MODELS.map(({ id }) => id), ...sizes.keys()]), (id) => {
    const offered = OFFERED_MODELS.find((model) => model.id === id);
    const bytes = sizes.get(id) ?? offered?.bytes ?? 0;
    return {
      name: `embedded/${id}`,
      bytes,
      downloaded: sizes.has(id),
      fits: (offered?.memory ?? bytes) <= totalmem(),
    };
  });
}

/** A model's name as a user types it to a command, without its provider. */
export function embeddedId(typed: string): string {
  const id = typed.toLowerCase() === 'auto' ? modelThatFits()?.id : typed.replace(/^embedded\//i, '');
  if (id !== undefined) return id;
  throw new InputError(
    `This machine's ${formatBytes(totalmem())} of memory is too little for any Gemma 4. Name a smaller model, as in hf:ggml-org/SmolLM3-3B-GGUF:Q4_K_M.`,
  );
}

/** Removes a download, finished or not. A file of the user's own is never touched. */
export async function removeModel(model: string): Promise<void> {
  const { path, hub } = modelFileOf(model);
  if (!hub) throw new InputError(`Tackroom did not download ${model}, so it leaves that file alone.`);
  const name = path.slice(modelsFolder().length + 1);
  const files = existsSync(modelsFolder())
    ? readdirSync(modelsFolder()).filter((f) => f.startsWith(name))
    : [];
  if (files.length === 0)
    throw new InputError(`${model} has not been downloaded. \`tackroom model list\` shows what has.`);
  for (const file of files) await rm(join(modelsFolder(), file));
}

/** Only Apple's processors are known to run a larger model at a useful speed before the runtime is there to ask. */
const hasFastMemory = (): boolean => process.platform === 'darwin' && process.arch === 'arm64';

/** The model for `auto`: the largest that fits and is downloaded, or else the largest that suits the machine. */
export function modelThatFits(memory = totalmem()): OfferedModel | undefined {
  const fitting = OFFERED_MODELS.filter((model) => model.memory <= memory);
  return (
    fitting.findLast(({ id }) => existsSync(modelFileOf(id).path)) ??
    fitting.findLast(({ id }) => hasFastMemory() || /:e\d/.test(id))
  );
}
