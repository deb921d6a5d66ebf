import { randomUUID } from 'node:crypto';
import { InputError } from '../../errors.ts';
import { listed } from '../../text.pure.ts';
import type { KubernetesPin, ProviderOptions } from '../index.ts';
import { orphaned } from '../leftovers.ts';
import { Pool, StartError } from '../pool.ts';
import { type Probe, probeIn } from '../probe.ts';
import { SandboxLostError, type SandboxProvider } from '../sandbox.ts';
import type { KubernetesSettings } from '../settings.pure.ts';
import { type BackendPlan, KubernetesBackend } from './backend.ts';
import { Cluster, RefusedError, unless } from './cluster.ts';
import { CONTAINER } from './pod-spec.ts';
import { ContainerError } from './pod.ts';
import { opensSandboxes, POLICIES } from './policies.ts';

type Trial = Pick<BackendPlan, 'image' | 'settings' | 'onImage'>;

/** Proves that the image can be used, and that a pod can be cut off from the network. */
export async function pinKubernetes(
  image: string,
  given: KubernetesSettings,
  onProgress: (line: string) => void,
): Promise<KubernetesPin> {
  const cluster = new Cluster(given);
  const settings = { ...given, context: cluster.context, namespace: cluster.namespace };
  onProgress(`Trying pods in the namespace ${cluster.namespace} of ${cluster.context}.`);

  let imageId = '';
  const trial = { image, settings, onImage: (id: string) => (imageId = id) };
  const { arch, doubt } = await tryPolicy(cluster, trial).catch((error: unknown) => {
    throw error instanceof ContainerError || error instanceof SandboxLostError
      ? unusable(image, error)
      : error;
  });
  if (doubt) {
    onProgress(`${doubt} Each pod's network is taken down instead.`);
    await tryUnplugging(cluster, trial, doubt);
  }
  return { type: 'kubernetes', image, imageId, arch, isolation: doubt ? 'unplugged' : 'policy', settings };
}

export async function openKubernetes(pin: KubernetesPin, options: ProviderOptions): Promise<SandboxProvider> {
  const cluster = new Cluster(pin.settings);
  await cluster.sweep(orphaned(options.owner));

  const nodeSelector = {
    ...pin.settings.nodeSelector,
    'kubernetes.io/arch': pin.arch === 'x64' ? 'amd64' : pin.arch,
  };
  const digest = /^(?:[\w-]+:\/\/)?(.+@sha256:\w+)$/.exec(pin.imageId)?.[1];
  const trial: Trial = {
    image: digest ?? pin.image,
    settings: { ...pin.settings, nodeSelector },
    // An image that came from no registry has no digest to be asked for by.
    onImage(id) {
      if (!digest && id !== pin.imageId)
        throw new InputError(`A node's ${pin.image} is not the one that this study is pinned to.`);
    },
  };
  // A cluster's policies can change between a study's start and its resumption.
  const { doubt } = pin.isolation === 'policy' ? await tryPolicy(cluster, trial) : { doubt: null };
  if (doubt)
    throw new InputError(`${doubt} This study relies on that policy. Restore it, or start a new study.`);

  const unplugged = pin.isolation === 'unplugged';
  return new Pool(
    new KubernetesBackend(cluster, { ...trial, ...options, role: 'sandbox', unplugged }),
    options.warm,
  );
}

/** `doubt` says why the deny-all policy cannot be relied on. */
async function tryPolicy(
  cluster: Cluster,
  trial: Trial,
): Promise<{ arch: Probe['arch']; doubt: string | null }> {
  // An administrator may have added them, and kept that right.
  for (const policy of POLICIES) await cluster.addPolicy(policy).catch(unless(403));
  const policies = await cluster.listPolicies().catch(unless(403));

  return withPods(cluster, trial, async (start) => {
    const [canary, control, sandbox] = await Promise.all([
      start('canary'),
      start('canary'),
      start('sandbox'),
    ]);
    const target = await canary.serve();
    const controlled = await control.reaches(target, 'directly');
    const leaked = await sandbox.reaches(target, 'directly');
    const openings = policies?.filter(opensSandboxes).map(({ metadata }) => metadata?.name ?? '') ?? [];
    const doubts = [
      leaked && 'This cluster does not enforce the deny-all NetworkPolicy: a pod reached the canary.',
      !controlled && 'No pod can reach the canary, so it proves nothing.',
      !policies && "The namespace's NetworkPolicies cannot be listed.",
      openings.length > 0 && `The NetworkPolicy ${listed(openings)} lets sandboxes out.`,
    ];
    return { arch: sandbox.arch, doubt: doubts.find((doubt) => doubt !== false) ?? null };
  });
}

async function tryUnplugging(cluster: Cluster, trial: Trial, doubt: string): Promise<void> {
  const refuse = (why: string): InputError =>
    new InputError(
      `${doubt} Nor can a pod's network be taken down. ${why}\n` +
        'Use a cluster that enforces NetworkPolicy, or a namespace that allows an init container with NET_ADMIN.',
    );
  const interfaces = await withPods(
    cluster,
    trial,
    async (start) => (await start('sandbox', true)).interfaces,
  ).catch((error: unknown) => {
    const denied =
      error instanceof RefusedError ||
      (error instanceof ContainerError && error.container === CONTAINER.unplug);
    throw denied ? refuse(error.message) : error;
  });
  if (interfaces.length) throw refuse(`The interface ${listed(interfaces)} stayed up.`);
}

async function withPods<T>(
  cluster: Cluster,
  trial: Trial,
  use: (start: (role: BackendPlan['role'], unplugged?: boolean) => Promise<Probe>) => Promise<T>,
): Promise<T> {
  const pools: Pool[] = [];
  try {
    return await use(async (role, unplugged = false) => {
      const pool = new Pool(
        new KubernetesBackend(cluster, { ...trial, role, unplugged, owner: randomUUID() }),
        0,
      );
      pools.push(pool);
      return probeIn(await pool.open());
    });
  } catch (error) {
    throw error instanceof StartError ? error.cause : error;
  } finally {
    await Promise.all(pools.map((pool) => pool.close()));
  }
}

function unusable(image: string, error: Error): InputError {
  return new InputError(
    `The image "${image}" cannot serve as a sandbox. ${error.message}\n` +
      'It needs /bin/sh, mkfifo, and either Node 18 or later, or sandbox.kubernetes.runtimeImage to borrow it from.',
  );
}
