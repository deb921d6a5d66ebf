import type { V1ContainerStatus, V1Pod } from '@kubernetes/client-node';
import { randomUUID } from 'node:crypto';
import { Duplex, PassThrough, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { MIB } from '../../../guest/protocol.ts';
import { InputError, messageOf, OutageError } from '../../errors.ts';
import type { Connection } from '../channel.ts';
import { SandboxLostError } from '../sandbox.ts';
import type { Cluster, ExecSocket } from './cluster.ts';
import { CONTAINER, GUEST_COMMAND } from './pod-spec.ts';

/** Enough for a cluster to add a node and pull a large image. */
const START_MS = 600_000;
const END_MS = 30_000;
/** Load balancers drop a connection that is silent while a model thinks. */
const PING_MS = 20_000;
const STDIN = Buffer.of(0);
const CANNOT_PULL = /^(?:ErrImage(?:Never)?Pull|ImagePullBackOff|InvalidImageName)$/;

/** A container of the pod could not start, or an init container failed. */
export class ContainerError extends InputError {
  constructor(
    readonly container: string,
    message: string,
  ) {
    super(message);
  }
}

const statusesOf = ({ status }: V1Pod): V1ContainerStatus[] => [
  ...(status?.initContainerStatuses ?? []),
  ...(status?.containerStatuses ?? []),
];

/** What ended a pod from without, if anything did. */
function interruptionOf(pod: V1Pod | undefined): string | undefined {
  const disruption = pod?.status?.conditions?.find(
    ({ type, status }) => type === 'DisruptionTarget' && status === 'True',
  );
  if (disruption) return disruption.message ?? 'it was evicted';
  if (!pod || pod.metadata?.deletionTimestamp) return 'it was deleted';
  return pod.status?.reason && `${pod.status.reason}: ${pod.status.message ?? ''}`;
}

const stopped = (why: string): OutageError => new OutageError(`The cluster stopped a sandbox's pod: ${why}`);

export class Pod {
  readonly name = `tackroom-${randomUUID()}`;
  readonly #cluster: Cluster;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** Waits until the container runs. */
  async started(container: string, signal: AbortSignal): Promise<V1ContainerStatus> {
    let waitingFor = '';
    for await (const pod of this.#watch(START_MS)) {
      signal.throwIfAborted();
      const interruption = interruptionOf(pod);
      if (!pod || interruption) throw stopped(interruption ?? '');
      statusesOf(pod).forEach(checkStart);
      const status = statusesOf(pod).find(({ name, state }) => name === container && state?.running);
      if (status) return status;
      waitingFor = pod.status?.conditions?.find(({ message }) => message)?.message ?? '';
    }
    throw new OutageError(`A pod did not start within ${START_MS / 60_000} minutes. ${waitingFor}`);
  }

  /** Starts guest in a running container. Disposing of the connection ends that container, but leaves the pod. */
  async connect(container: string): Promise<Connection> {
    const stdout = new PassThrough();
    let lastWords = '';
    const stderr = new PassThrough().on('data', (chunk: Buffer) => {
      lastWords = (lastWords + chunk.toString()).slice(-1000);
    });
    const socket = await this.#cluster.exec(this.name, container, GUEST_COMMAND, stdout, stderr);
    const pings = setInterval(() => socket.ping(), PING_MS);
    socket.on('close', () => {
      clearInterval(pings);
      stdout.end();
    });

    const stream = Duplex.from({ readable: stdout, writable: inputOf(socket) }).on('error', () => {});
    return {
      stream,
      // The client ends stderr only when the cluster says that the command has exited.
      diagnose: async () => {
        if (stderr.writableEnded)
          return this.#endOf(container, lastWords).catch((error: unknown) => stopped(messageOf(error)));
        return (await this.#answers(socket))
          ? new SandboxLostError('The sandbox ended.')
          : stopped('the connection to it was lost');
      },
      dispose() {
        socket.terminate();
        return Promise.resolve();
      },
    };
  }

  /** What cannot be deleted now is left to the sweep. */
  delete(): Promise<void> {
    return this.#cluster.deletePod(this.name).catch(() => {});
  }

  /** Guest is silent. If the connection is not, the fault is inside. */
  async #answers(socket: ExecSocket): Promise<boolean> {
    if (socket.readyState !== socket.OPEN) return false;
    const pong = new Promise((resolve) => socket.once('pong', () => resolve(true)));
    socket.ping();
    return (await Promise.race([pong, delay(END_MS, false, { ref: false })])) === true;
  }

  /** A container whose guest ended from within exits with 0, unless the kernel killed all of it for its memory. */
  async #endOf(container: string, lastWords: string): Promise<Error> {
    for await (const pod of this.#watch(END_MS)) {
      const interruption = interruptionOf(pod);
      if (!pod || interruption) return stopped(interruption ?? '');
      const ended = statusesOf(pod).find(({ name }) => name === container)?.state?.terminated;
      if (!ended) continue;
      if (ended.exitCode !== 0 && ended.reason !== 'OOMKilled') return stopped(`exit code ${ended.exitCode}`);
      break;
    }
    return new SandboxLostError(
      `The sandbox ended: it was killed from inside or ran out of memory. ${lastWords}`.trim(),
    );
  }

  /** Polled, ever more slowly, since a watch for each pod would hold a connection and need resuming. */
  async *#watch(forMs: number): AsyncGenerator<V1Pod | undefined> {
    const start = performance.now();
    for (let waited = 0; waited < forMs; waited = performance.now() - start) {
      yield await this.#cluster.readPod(this.name);
      await delay(Math.min(100 + waited / 10, 2000));
    }
  }
}

function checkStart({ name, image, state }: V1ContainerStatus): void {
  const reason = state?.waiting?.reason ?? state?.terminated?.reason ?? '';
  const message = state?.waiting?.message ?? state?.terminated?.message ?? '';
  if (CANNOT_PULL.test(reason)) {
    throw new InputError(
      `The cluster cannot pull the image "${image}" (${message || reason}). Push it to a registry that the ` +
        'cluster can reach, and name it in sandbox.image. A private one needs sandbox.kubernetes.pullSecret.',
    );
  }
  const failed = state?.terminated && (state.terminated.exitCode !== 0 || name === CONTAINER.sandbox);
  if (failed || /^CreateContainer(?:Config)?Error$/.test(reason))
    throw new ContainerError(name, `Its container "${name}" failed: ${message.trim().slice(-300) || reason}`);
}

/** Each message starts with the number of its stream, and the API server takes none over 32 MiB. */
function inputOf(socket: ExecSocket): Writable {
  return new Writable({
    write(chunk: Buffer, _, done) {
      for (let at = 0; at < chunk.length; at += MIB) {
        const last = at + MIB >= chunk.length;
        socket.send(Buffer.concat([STDIN, chunk.subarray(at, at + MIB)]), last ? done : undefined);
      }
    },
  });
}
