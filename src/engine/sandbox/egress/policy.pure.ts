import { z } from 'zod';
import { listed } from '../../text.pure.ts';
import { formatTarget, isAddress, normalHost, splitPort, type Target } from './hosts.pure.ts';

/** Where benchmarks publish their answers, and the well-known copies of those sites. */
export const BENCHMARK_HOSTS: readonly string[] = [
  'github.com',
  'githubusercontent.com',
  'github.io',
  'gitlab.com',
  'huggingface.co',
  'hf.co',
  'hf.space',
  'hf-mirror.com',
  'modelscope.cn',
  'kaggle.com',
  'jsdelivr.net',
  'githack.com',
  'sourcegraph.com',
  'grep.app',
  'web.archive.org',
  'softwareheritage.org',
];

const MAX_RULES = 1000;

interface Rule {
  /** A host, `*.example.com` or `*`. */
  host: string;
  /** Null for any. */
  port: number | null;
}

function parseRule(text: string): Rule | null {
  const parts = splitPort(text.trim());
  if (!parts || parts.host === '*') return parts;
  const wildcard = parts.host.startsWith('*.') ? '*.' : '';
  const host = normalHost(parts.host.slice(wildcard.length));
  return !host || (wildcard && isAddress(host)) ? null : { host: wildcard + host, port: parts.port };
}

/** What is wrong with a rule, as the end of a sentence about it. Null if nothing is. */
export function ruleProblem(text: string): string | null {
  if (parseRule(text)) return null;
  const cannot = `cannot be "${text.slice(0, 100)}".`;
  if (/^[\d.:a-f]+\/\d+$/i.test(text)) return `${cannot} Ranges are not supported: name each address`;
  if (text.includes('/')) return `${cannot} Give the host alone, with no scheme or path`;
  if (/[\s,]/.test(text.trim())) return `${cannot} Give each host as an item of its own`;
  if (!splitPort(text.trim())) return `${cannot} A port is a number from 1 to 65535`;
  return `${cannot} Write a host as example.com, *.example.com or example.com:443`;
}

const rules = z
  .array(
    z
      .string()
      .trim()
      .superRefine((text, context) => {
        const message = ruleProblem(text);
        if (message) context.addIssue({ code: 'custom', message });
      }),
  )
  .max(MAX_RULES);

/** `sandbox.egress` in a study file. */
export const egressSchema = z
  .strictObject({
    allow: rules.optional(),
    deny: rules.optional(),
    preset: z.enum(['benchmarks']).optional(),
  })
  .refine(({ allow, deny }) => !(allow && deny), 'takes either allow or deny, and not both')
  .refine(({ deny, preset }) => !preset || deny, 'needs deny beside preset. Add deny: [] to open the rest');

export type EgressSettings = z.infer<typeof egressSchema>;

/** As a manifest pins it: rules in one spelling, and the preset written out. */
export interface Policy {
  mode: 'blocked' | 'allow' | 'open';
  /** What `allow` reaches, or `open` does not. */
  rules: string[];
}

export function policyOf({ allow = [], deny, preset }: EgressSettings = {}): Policy {
  const typed = deny ? [...deny, ...(preset ? BENCHMARK_HOSTS : [])] : allow;
  const rules = [...new Set(typed.flatMap((text) => parseRule(text) ?? []).map(formatTarget))];
  return { mode: deny ? 'open' : rules.length ? 'allow' : 'blocked', rules };
}

/** A policy's rules, ready to be asked. */
export class Rules {
  readonly #rules: Rule[];

  constructor(rules: readonly string[]) {
    this.#rules = rules.flatMap((text) => parseRule(text) ?? []);
  }

  /** By a rule with no wildcard. */
  name({ host, port }: Target): boolean {
    return this.#rules.some((rule) => rule.host === host && (rule.port ?? port) === port);
  }

  /** By name or by a wildcard. */
  match({ host, port }: Target): boolean {
    const parents = isAddress(host) ? [] : parentsOf(host).map((parent) => `*.${parent}`);
    return [host, ...parents, '*'].some((pattern) => this.name({ host: pattern, port }));
  }

  /** As a deny list is read: a name stands for its subdomains too. */
  cover(target: Target): boolean {
    return this.match(target) || parentsOf(target.host).some((host) => this.name({ ...target, host }));
  }

  /** Whether any rule names this host, on whichever port. */
  mention(host: string): boolean {
    return this.#rules.some((rule) => rule.host === host);
  }
}

/** `b.c` and `c`, for `a.b.c`. */
function parentsOf(host: string): string[] {
  return Array.from(host.matchAll(/\./g), ({ index }) => host.slice(index + 1));
}

/** "blocked", "allows pypi.org", "open except benchmark hosts, example.com". */
export function describePolicy({ mode, rules }: Policy, mostRules = 3): string {
  if (mode !== 'open') return mode === 'allow' ? `allows ${listed(rules, mostRules)}` : 'blocked';
  const own = rules.filter((rule) => !BENCHMARK_HOSTS.includes(rule));
  const denied = rules.length - own.length === BENCHMARK_HOSTS.length ? ['benchmark hosts', ...own] : rules;
  return denied.length ? `open except ${listed(denied, mostRules)}` : 'open';
}

/** The ways in which an answer could still reach a rollout. */
export function gapsOf({ mode, rules }: Policy): string[] {
  const list = new Rules(rules);
  const reachable = BENCHMARK_HOSTS.filter((host) =>
    mode === 'open'
      ? !list.cover({ host, port: 443 })
      : list.match({ host, port: 443 }) || rules.some((rule) => `.${rule}:`.includes(`.${host}:`)),
  );
  return [
    reachable.length > 0 &&
      `Hosts that publish benchmark answers can be reached: ${listed(reachable, 3)}. A rollout that reaches one is marked contaminated.`,
    mode === 'open' &&
      'A deny list cannot name every mirror, search engine or relay, nor stop a request to a bare address.',
    mode === 'allow' && 'An allowed host may itself hold an answer, or fetch one on request.',
    mode !== 'blocked' &&
      'Tunnels are not opened, so a server that hosts several sites can be asked for one that the policy refuses.',
    'No policy covers what the model remembers, or what the image and the inputs hold.',
  ].filter((gap) => gap !== false);
}
