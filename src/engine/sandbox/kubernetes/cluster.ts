import {
  ApiException,
  CoreV1Api,
  Exec,
  KubeConfig,
  NetworkingV1Api,
  type V1NetworkPolicy,
  type V1Pod,
} from '@kubernetes/client-node';
import type { EventEmitter } from 'node:events';
import { PassThrough, type Writable } from 'node:stream';
import pLimit from 'p-limit';
import { z } from 'zod';
import { InputError, messageOf, OutageError } from '../../errors.ts';
import { type Doomed, LABEL } from '../leftovers.ts';

/** As much of the client's web socket as is used. */
export interface ExecSocket extends EventEmitter {
  readonly readyState: number;
  readonly OPEN: number;
  send(message: Buffer, sent?: (error?: Error) => void): void;
  ping(): void;
  terminate(): void;
}

const ANSWER_MS = 60_000;
const CALLS_AT_ONCE = 32;
/** What the client makes up when it finds no kubeconfig. */
const NO_KUBECONFIG = 'loaded-context';

const statusSchema = z.object({ message: z.string() });

/** The cluster said no, and would again. */
export class RefusedError extends InputError {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** One namespace of the user's cluster. Every failure is an `InputError` or an `OutageError`. */
export class Cluster {
  readonly context: string;
  readonly namespace: string;
  readonly #config = new KubeConfig();
  readonly #pods: CoreV1Api;
  readonly #policies: NetworkingV1Api;
  readonly #slots = pLimit(CALLS_AT_ONCE);

  constructor({ context, namespace }: { context?: string; namespace?: string }) {
    try {
      this.#config.loadFromDefault();
    } catch (error) {
      throw new InputError(`The kubeconfig cannot be read: ${messageOf(error)}. Mend it, or set KUBECONFIG.`);
    }
    if (this.#config.getCurrentContext() === NO_KUBECONFIG)
      throw new InputError('There is no kubeconfig. Set KUBECONFIG, or put one at ~/.kube/config.');

    this.context = context ?? this.#config.getCurrentContext();
    this.#config.setCurrentContext(this.context);
    if (!this.#config.getCurrentCluster()) {
      throw new InputError(
        `The kubeconfig has no context "${this.context}". Set sandbox.kubernetes.context to one that \`kubectl config get-contexts\` lists.`,
      );
    }
    this.namespace = namespace ?? this.#config.getContextObject(this.context)?.namespace ?? 'default';
    this.#pods = this.#config.makeApiClient(CoreV1Api);
    this.#policies = this.#config.makeApiClient(NetworkingV1Api);
  }

  async createPod(body: V1Pod): Promise<void> {
    await this.#call((namespace) => this.#pods.createNamespacedPod({ namespace, body }));
  }

  /** Undefined once it is gone. */
  readPod(name: string): Promise<V1Pod | undefined> {
    return this.#call((namespace) => this.#pods.readNamespacedPod({ namespace, name })).catch(unless(404));
  }

  async deletePod(name: string): Promise<void> {
    await this.#call((namespace) => this.#pods.deleteNamespacedPod({ namespace, name })).catch(unless(404));
  }

  async sweep(doomed: Doomed): Promise<void> {
    const { items } = await this.#call((namespace) =>
      this.#pods.listNamespacedPod({ namespace, labelSelector: LABEL.provider }),
    );
    const names = items.flatMap(({ metadata }) =>
      metadata?.name && doomed({ ...metadata.labels }) ? metadata.name : [],
    );
    await Promise.all(names.map((name) => this.deletePod(name)));
  }

  /** One of that name that is already there stays as it is. */
  async addPolicy(body: V1NetworkPolicy): Promise<void> {
    await this.#call((namespace) => this.#policies.createNamespacedNetworkPolicy({ namespace, body })).catch(
      unless(409),
    );
  }

  async listPolicies(): Promise<V1NetworkPolicy[]> {
    return (await this.#call((namespace) => this.#policies.listNamespacedNetworkPolicy({ namespace }))).items;
  }

  /** The command's input is left to the caller, since the client's own knows no back-pressure. */
  exec(
    pod: string,
    container: string,
    command: string[],
    stdout: Writable,
    stderr: Writable,
  ): Promise<ExecSocket> {
    return this.#call((namespace) =>
      new Exec(this.#config).exec(
        namespace,
        pod,
        container,
        command,
        stdout,
        stderr,
        new PassThrough(),
        false,
      ),
    );
  }

  #call<T>(request: (namespace: string) => Promise<T>): Promise<T> {
    return this.#slots(async () => {
      let timer: NodeJS.Timeout | undefined;
      const silence = new Promise<never>((_, reject) => {
        timer = setTimeout(reject, ANSWER_MS, new Error('it does not answer'));
      });
      try {
        return await Promise.race([request(this.namespace), silence]);
      } catch (error) {
        throw this.#explain(error);
      } finally {
        clearTimeout(timer);
      }
    });
  }

  #explain(error: unknown): Error {
    const { code, message } = refusalOf(error);
    const passing =
      code < 400 ||
      code >= 500 ||
      code === 408 ||
      code === 429 ||
      /exceeded quota|resourcequotas/.test(message);
    if (passing)
      return new OutageError(`The cluster of context "${this.context}" failed: ${message}`, { cause: error });
    return new RefusedError(
      code,
      `The cluster of context "${this.context}" refused: ${message}. Check sandbox.kubernetes, and the permissions in docs/kubernetes.md.`,
    );
  }
}

/** The code is 0 if the cluster did not answer. A refused web socket gives its code only in words. */
function refusalOf(error: unknown): { code: number; message: string } {
  if (error instanceof ApiException) {
    const body: unknown = error.body;
    const said =
      typeof body === 'string' && body.startsWith('{')
        ? statusSchema.safeParse(JSON.parse(body)).data
        : undefined;
    return { code: error.code, message: said?.message ?? `HTTP ${error.code}` };
  }
  const message = statusSchema.safeParse(error).data?.message ?? messageOf(error);
  const forbidden = /^Unexpected server response: (40[13])/.exec(message)?.[1];
  return forbidden ? { code: Number(forbidden), message: 'pods/exec is forbidden' } : { code: 0, message };
}

export function unless(code: number): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof RefusedError && error.code === code)) throw error;
    return undefined;
  };
}
