import type { Connection } from '../channel.ts';
import { GuestSandbox } from '../guest-sandbox.ts';
import { LABEL, madeBy, newLabels, type OwnLabels, startJanitor } from '../leftovers.ts';
import { type Backend, sendStaged } from '../pool.ts';
import { installProgram, type Program } from '../program.ts';
import type { Cluster } from './cluster.ts';
import { CONTAINER, type PodPlan, podSpec } from './pod-spec.ts';
import { Pod } from './pod.ts';

export interface BackendPlan extends Omit<PodPlan, 'labels'> {
  owner: string;
  program?: Program;
  /** Told what each pod's image turned out to be. If it throws, the pod is not used. */
  onImage?(id: string): void;
}

/** A pod for each sandbox. Pods share no volume, so each is sent its own inputs and program. */
export class KubernetesBackend implements Backend {
  readonly stage = sendStaged;
  readonly #cluster: Cluster;
  readonly #plan: BackendPlan;
  readonly #labels: OwnLabels;
  readonly #dismissJanitor: (cleanUp: Promise<void>) => Promise<void>;

  constructor(cluster: Cluster, plan: BackendPlan) {
    const { context, namespace } = cluster;
    this.#cluster = cluster;
    this.#plan = plan;
    this.#labels = newLabels(plan.owner);
    this.#dismissJanitor = startJanitor({ context, namespace }, this.#labels[LABEL.provider]);
  }

  async start(signal: AbortSignal): Promise<Connection> {
    const { program } = this.#plan;
    const pod = new Pod(this.#cluster);
    await this.#cluster.createPod(
      podSpec(pod.name, { ...this.#plan, labels: this.#labels }, program !== undefined),
    );
    try {
      if (program) {
        await pod.started(CONTAINER.keeper, signal);
        const keeper = new GuestSandbox(await pod.connect(CONTAINER.keeper));
        await installProgram(keeper, program).finally(() => keeper.close());
      }
      const { imageID } = await pod.started(CONTAINER.sandbox, signal);
      this.#plan.onImage?.(imageID);
      const connection = await pod.connect(CONTAINER.sandbox);
      return { ...connection, dispose: () => connection.dispose().then(() => pod.delete()) };
    } catch (error) {
      await pod.delete();
      throw error;
    }
  }

  close(): Promise<void> {
    return this.#dismissJanitor(this.#cluster.sweep(madeBy(this.#labels[LABEL.provider])));
  }
}
