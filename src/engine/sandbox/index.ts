import { InputError } from '../errors.ts';
import { locateEngine, NO_ENGINE, requireEngine, type EngineInfo } from './docker/engine.ts';
import {
  buildDefaultImage,
  buildOfficeImage,
  inspectImage,
  type BuildOptions,
  type Image,
  type ImageStatus,
} from './docker/image.ts';
import { policyOf } from './egress/policy.pure.ts';
import type { Arch, Program } from './program.ts';
import type { SandboxProvider } from './sandbox.ts';
import { kubernetesSchema, type KubernetesSettings, type SandboxSettings } from './settings.pure.ts';

export { DEFAULT_IMAGE } from './settings.pure.ts';
export type { BuildOptions, EngineInfo, Image, ImageStatus, SandboxSettings };

export interface DockerPin {
  type: 'docker';
  image: string;
  imageId: string;
  arch: Arch;
  /** For display only: the engine is found anew each time. */
  endpoint: string;
}

export interface KubernetesPin extends Omit<DockerPin, 'type' | 'endpoint'> {
  type: 'kubernetes';
  /** What keeps a pod off the network: a NetworkPolicy that was proved, or its interfaces being down. */
  isolation: 'policy' | 'unplugged';
  /** With the context and namespace filled in, so that a resumed study goes to the same cluster. */
  settings: KubernetesSettings;
}

/** Which sandbox a study runs in, as its manifest records it. */
export type SandboxPin = DockerPin | KubernetesPin | { type: 'embedded' };

export interface ProviderOptions {
  /** The study's id. */
  owner: string;
  /** How many sandboxes to keep started ahead of need. */
  warm: number;
  /** Appears at `PROGRAM_PATH` in every container. The embedded sandbox could not run it. */
  program?: Program;
}

/** Settles `auto`, builds the default image if need be, and proves that any other image can be used. */
export async function resolveSandbox(
  settings: SandboxSettings,
  onProgress: (line: string) => void,
): Promise<SandboxPin> {
  if (settings.type === 'embedded') return { type: 'embedded' };
  if (settings.type === 'kubernetes') {
    const { pinKubernetes } = await import('./kubernetes/index.ts');
    return pinKubernetes(settings.image, settings.kubernetes ?? kubernetesSchema.parse({}), onProgress);
  }
  const engine = await locateEngine();
  if (engine) return (await import('./docker/index.ts')).pinDocker(engine, settings.image, onProgress);
  if (policyOf(settings.egress).mode !== 'blocked') {
    throw new InputError(`${NO_ENGINE} Or remove sandbox.egress, which the embedded sandbox cannot honour.`);
  }
  if (settings.type === 'docker') throw new InputError(`${NO_ENGINE} Or set sandbox.type to embedded.`);
  onProgress('No container engine answers, so the embedded sandbox is used. It has no native programs.');
  return { type: 'embedded' };
}

export async function openSandboxes(pin: SandboxPin, options: ProviderOptions): Promise<SandboxProvider> {
  if (pin.type === 'docker') return (await import('./docker/index.ts')).openDocker(pin, options);
  if (pin.type === 'kubernetes') return (await import('./kubernetes/index.ts')).openKubernetes(pin, options);
  const [{ Pool }, { embeddedBackend }] = await Promise.all([import('./pool.ts'), import('./embedded.ts')]);
  return new Pool(embeddedBackend, options.warm);
}

/** Null if there is none. Throws `InputError` if DOCKER_HOST or DOCKER_CONTEXT names one that is dead. */
export async function findEngine(): Promise<EngineInfo | null> {
  const engine = await locateEngine();
  return engine && { endpoint: engine.endpoint, version: engine.version, source: engine.source };
}

export async function imageStatus(image: string): Promise<ImageStatus> {
  return inspectImage((await requireEngine()).docker, image);
}

/** Builds the default image. */
export async function buildImage(options: BuildOptions, onProgress: (line: string) => void): Promise<Image> {
  return buildDefaultImage((await requireEngine()).docker, options, onProgress);
}

export async function buildOffice(onProgress: (line: string) => void): Promise<Image> {
  return buildOfficeImage((await requireEngine()).docker, onProgress);
}
