import { Gate } from '../../sandbox/egress/gate.ts';
import { realNetwork } from '../../sandbox/egress/network.ts';
import type { Policy } from '../../sandbox/egress/policy.pure.ts';
import { EgressProxy } from '../../sandbox/egress/proxy.ts';
import type { SandboxPin } from '../../sandbox/index.ts';
import type { Store } from '../../store/store.ts';
import { isApiPort } from './api-ports.ts';
import { logTo } from './log.ts';

export function gateFor(store: Store, policy: Policy): Gate {
  return new Gate(policy, realNetwork, (port) => isApiPort(store, port));
}

/** Gives each rollout its proxy. There is none for the embedded sandbox, where no program could call it. */
export function proxiesFor(
  store: Store,
  { sandbox, egress }: { sandbox: SandboxPin; egress: Policy },
): (trajectory: string) => EgressProxy | undefined {
  const gate = gateFor(store, egress);
  return (trajectory) =>
    sandbox.type === 'embedded' ? undefined : new EgressProxy(gate, logTo(store, trajectory));
}
