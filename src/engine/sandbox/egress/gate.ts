import { BlockList, type Socket } from 'node:net';
import { isAddress, normalHost, type Target } from './hosts.pure.ts';
import type { Network } from './network.ts';
import { type Policy, Rules } from './policy.pure.ts';
import type { Refusal } from './request.pure.ts';

function ranges(family: 'ipv4' | 'ipv6', prefixes: Record<string, number>): (address: string) => boolean {
  const list = new BlockList();
  for (const [network, prefix] of Object.entries(prefixes)) list.addSubnet(network, prefix, family);
  return (address) => list.check(address, family);
}

const isReservedIPv4 = ranges('ipv4', {
  '0.0.0.0': 8,
  '10.0.0.0': 8,
  '100.64.0.0': 10,
  '127.0.0.0': 8,
  // Azure's host agent, at an address that looks public.
  '168.63.129.16': 32,
  '169.254.0.0': 16,
  '172.16.0.0': 12,
  '192.0.0.0': 24,
  '192.168.0.0': 16,
  '198.18.0.0': 15,
  '224.0.0.0': 3,
});
const isGlobalIPv6 = ranges('ipv6', { '2000::': 3 });
/** Teredo and 6to4, which can hold any IPv4 address. */
const wrapsIPv4 = ranges('ipv6', { '2001::': 32, '2002::': 16 });

function isPublic(address: string): boolean {
  return address.includes(':') ? isGlobalIPv6(address) && !wrapsIPv4(address) : !isReservedIPv4(address);
}

const isLocalhost = (host: string): boolean => host === 'localhost' || host.endsWith('.localhost');

/** Holds a policy against each target: first its name, and then every address that the name has. */
export class Gate {
  readonly #mode: Policy['mode'];
  readonly #rules: Rules;
  readonly #network: Network;
  readonly #isApiPort: (port: number) => boolean;

  constructor({ mode, rules }: Policy, network: Network, isApiPort: (port: number) => boolean) {
    this.#mode = mode;
    this.#rules = new Rules(rules);
    this.#network = network;
    this.#isApiPort = isApiPort;
  }

  /** Throws if the target is allowed but cannot be reached. */
  async open(target: Target, signal: AbortSignal): Promise<Socket | Refusal> {
    const byName = this.#refusalOfName(target);
    if (byName) return byName;

    const addresses = await this.#addressesOf(target.host);
    const refusals = addresses.map((address) => this.#refusalOfAddress(address, target));
    const permitted = addresses.filter((_, index) => !refusals[index]);
    signal.throwIfAborted();
    return permitted.length
      ? this.#network.connect(permitted, target.port, signal)
      : (refusals[0] ?? 'private');
  }

  /** Whether the policy means this machine by that name, and not the sandbox. */
  allowsByName(host: string): boolean {
    return this.#mode === 'allow' && this.#rules.mention(host);
  }

  #refusalOfName(target: Target): Refusal | null {
    switch (this.#mode) {
      case 'blocked':
        return 'blocked';
      case 'allow':
        return this.#rules.match(target) ? null : 'unlisted';
      case 'open':
        return this.#rules.cover(target) ? 'denied' : null;
    }
  }

  async #addressesOf(host: string): Promise<string[]> {
    if (isAddress(host)) return [host];
    if (isLocalhost(host)) return ['127.0.0.1', '::1'];
    return (await this.#network.resolve(host)).flatMap((address) => normalHost(address) ?? []);
  }

  #refusalOfAddress(address: string, target: Target): Refusal | null {
    const direct = { host: address, port: target.port };
    if (this.#mode === 'open' && this.#rules.name(direct)) return 'denied';
    if (isPublic(address) && !this.#network.ownAddresses().map(normalHost).includes(address)) return null;
    if (this.#isApiPort(target.port)) return 'api';
    // Naming a host is not enough, since whoever runs its DNS could point it anywhere.
    const named = this.#rules.name(isLocalhost(target.host) ? target : direct);
    return this.#mode === 'allow' && named ? null : 'private';
  }
}
