import type Docker from 'dockerode';
import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { InputError, messageOf } from '../../errors.ts';
import { hashOf } from '../../hash.ts';
import { resourcePath } from '../../paths.ts';
import type { Arch } from '../program.ts';
import { DEFAULT_IMAGE, OFFICE_IMAGE } from '../settings.pure.ts';
import { engineOutage, statusOf } from './engine.ts';

const DEFAULT_BASE = 'debian:bookworm-slim';
const LABELS = { recipe: 'tackroom.recipe', base: 'tackroom.base', network: 'tackroom.network' };

export interface BuildOptions {
  from?: string;
  network?: string;
}

export interface Image {
  /** Outdated: the default image, built from an earlier recipe. It is rebuilt when next used. */
  state: 'ready' | 'outdated';
  id: string;
  bytes: number;
  arch: Arch;
  /** How it, or the image it derives from, was built here. Such an image has the Node that guest needs. */
  built: BuildOptions | null;
}

export type ImageStatus = Image | { state: 'missing' };

const progressSchema = z.object({ stream: z.string(), status: z.string(), error: z.string() }).partial();

const recipe = (): string => hashOf(readFileSync(resourcePath('image', 'Dockerfile')));
const isDefault = (name: string): boolean => name.replace(/:latest$/, '') === DEFAULT_IMAGE;

export async function inspectImage(docker: Docker, name: string): Promise<ImageStatus> {
  // The name becomes part of an address.
  if (!/^\w[\w.:/@-]*$/.test(name) || name.includes('..')) return { state: 'missing' };
  try {
    const { Id: id, Size: bytes, Architecture, Config } = await docker.getImage(name).inspect();
    const labels = new Map(Object.entries({ ...Config.Labels }));
    const built = labels.has(LABELS.recipe)
      ? { from: labels.get(LABELS.base), network: labels.get(LABELS.network) || undefined }
      : null;
    const outdated = built && isDefault(name) && labels.get(LABELS.recipe) !== recipe();
    return {
      state: outdated ? 'outdated' : 'ready',
      id,
      bytes,
      arch: Architecture === 'arm64' ? 'arm64' : 'x64',
      built,
    };
  } catch (error) {
    if (statusOf(error) === 404 || statusOf(error) === 400) return { state: 'missing' };
    throw engineOutage(error);
  }
}

/** The default and office images are built if need be. Any other must be there already. */
export async function ensureImage(
  docker: Docker,
  name: string,
  onProgress: (line: string) => void,
): Promise<Image> {
  const status = await inspectImage(docker, name);
  if (status.state === 'ready') return status;
  if (name === OFFICE_IMAGE) {
    onProgress(`Building the image ${OFFICE_IMAGE}. This happens once, and takes several minutes.`);
    return buildOfficeImage(docker, onProgress);
  }
  if (!isDefault(name)) {
    throw new InputError(
      `The container engine has no image "${name}". Check the name, or pull or build it first.`,
    );
  }
  if (status.state === 'missing') {
    onProgress(`Building the image ${DEFAULT_IMAGE}. This happens once, and takes a minute or two.`);
    return buildDefaultImage(docker, {}, onProgress);
  }
  onProgress(`Rebuilding the image ${DEFAULT_IMAGE}, since its recipe has changed.`);
  return buildDefaultImage(docker, status.built ?? {}, onProgress);
}

export async function buildDefaultImage(
  docker: Docker,
  { from = DEFAULT_BASE, network }: BuildOptions,
  onProgress: (line: string) => void,
): Promise<Image> {
  try {
    const labels = { [LABELS.recipe]: recipe(), [LABELS.base]: from, [LABELS.network]: network ?? '' };
    const context = { context: resourcePath('image'), src: ['Dockerfile'] };
    await build(
      docker,
      context,
      { t: DEFAULT_IMAGE, buildargs: { BASE: from }, labels },
      network,
      onProgress,
    );
  } catch (error) {
    throw new InputError(
      `The image ${DEFAULT_IMAGE} could not be built from ${from}: ${messageOf(error)}\n` +
        'The build needs that Debian or Ubuntu image and its package mirror. To use another base or the ' +
        "host's network, run `tackroom image build --from IMAGE --network host`.",
      { cause: error },
    );
  }
  return justBuilt(docker, DEFAULT_IMAGE);
}

/** The default image with programs and libraries for documents, built on the network that it was. */
export async function buildOfficeImage(docker: Docker, onProgress: (line: string) => void): Promise<Image> {
  const { built } = await ensureImage(docker, DEFAULT_IMAGE, onProgress);
  try {
    const context = { context: resourcePath('image', 'office'), src: ['Dockerfile'] };
    await build(docker, context, { t: OFFICE_IMAGE }, built?.network, onProgress);
  } catch (error) {
    throw new InputError(
      `The image ${OFFICE_IMAGE} could not be built: ${messageOf(error)}\nThe build needs the package mirror of its base.`,
      { cause: error },
    );
  }
  return justBuilt(docker, OFFICE_IMAGE);
}

async function justBuilt(docker: Docker, name: string): Promise<Image> {
  const image = await inspectImage(docker, name);
  if (image.state === 'missing') throw engineOutage('the build ended without an image');
  return image;
}

export async function build(
  docker: Docker,
  context: Docker.ImageBuildContext,
  options: Docker.ImageBuildOptions,
  network: string | undefined,
  onProgress: (line: string) => void,
): Promise<void> {
  const output = await docker.buildImage(context, {
    ...options,
    forcerm: true,
    ...(network && { networkmode: network }),
  });
  await follow(docker, output, onProgress);
}

function follow(
  docker: Docker,
  output: NodeJS.ReadableStream,
  onProgress: (line: string) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let last = '';
    docker.modem.followProgress(
      output,
      (error) => (error ? reject(error) : resolve()),
      (event: unknown) => {
        const { stream, status, error } = progressSchema.safeParse(event).data ?? {};
        if (error) reject(new Error(error));
        for (const line of stripVTControlCharacters(stream ?? status ?? '').split(/[\r\n]+/)) {
          // A pull repeats its status for every few kilobytes.
          if (line.trim() && line !== last) onProgress((last = line).trim());
        }
      },
    );
  });
}
