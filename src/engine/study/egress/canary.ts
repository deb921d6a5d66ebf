import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { Gate } from '../../sandbox/egress/gate.ts';
import { formatTarget, type Target } from '../../sandbox/egress/hosts.pure.ts';
import { realNetwork } from '../../sandbox/egress/network.ts';
import { policyOf } from '../../sandbox/egress/policy.pure.ts';
import { EgressProxy } from '../../sandbox/egress/proxy.ts';
import type { SandboxPin } from '../../sandbox/index.ts';
import { probeIn } from '../../sandbox/probe.ts';
import type { SandboxProvider } from '../../sandbox/sandbox.ts';
import { listed } from '../../text.pure.ts';

/** What gets out of a container that should not, found by trying to reach a listener of our own. */
export async function findLeaks(sandboxes: SandboxProvider, pin: SandboxPin): Promise<string[]> {
  const canary = createServer((socket) => socket.on('error', () => {}).end()).listen(0, '127.0.0.1');
  await once(canary, 'listening');
  try {
    const target = { host: '127.0.0.1', port: (canary.address() as AddressInfo).port };
    const blocked = await attempt(sandboxes, target, []);
    // Without this, a canary that nothing could reach would pass for proof.
    const allowed = await attempt(sandboxes, target, [formatTarget(target)]);
    const firewalled = pin.type === 'kubernetes' && pin.isolation === 'policy';
    return [
      !firewalled &&
        blocked.interfaces.length > 0 &&
        `It has the network interface ${listed(blocked.interfaces)}.`,
      (blocked.directly || allowed.directly) && 'A direct socket reached the canary.',
      blocked.byProxy && 'The proxy let a blocked request through.',
      !allowed.byProxy && 'An allowed request did not reach the canary, so nothing is proved.',
    ].filter((leak) => leak !== false);
  } finally {
    canary.close();
  }
}

async function attempt(
  sandboxes: SandboxProvider,
  target: Target,
  allow: string[],
): Promise<{ interfaces: string[]; directly: boolean; byProxy: boolean }> {
  const proxy = new EgressProxy(new Gate(policyOf({ allow }), realNetwork, () => false), () => () => {});
  const sandbox = await sandboxes.open();
  try {
    await proxy.attach(sandbox);
    const probe = await probeIn(sandbox);
    return {
      interfaces: probe.interfaces,
      directly: await probe.reaches(target, 'directly'),
      byProxy: await probe.reaches(target, 'by proxy'),
    };
  } finally {
    await sandbox.close();
    await proxy.close();
  }
}
