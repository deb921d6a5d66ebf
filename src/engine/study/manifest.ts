import { availableParallelism } from 'node:os';
import type { Arm } from '../method/arm.ts';
import type { Profiles } from '../models/profile.pure.ts';
import type { Role } from '../models/recording.ts';
import { concurrencyOf, type Providers } from '../models/settings.ts';
import type { Policy } from '../sandbox/egress/policy.pure.ts';
import type { SandboxPin } from '../sandbox/index.ts';
import type { Origin } from './replay/origin.ts';
import type { Spec } from './spec.ts';

/** A study file with every name in it resolved. */
export interface Setup {
  /** Its paths are absolute, so it can be run again from anywhere. */
  spec: Spec & { name: string };
  /** Where `.env` is looked for. */
  folder: string;
  suiteFormat: string;
  arms: Arm[];
  models: Record<Role, string>;
  /** Only those that a role uses. They name keys, and never hold one. */
  providers: Providers;
  /** What preflight found of each model. A plan has none, unless it goes on from an earlier study. */
  profiles?: Profiles;
  /** Some role is played by a scripted model, so the results measure nothing. */
  scripted: boolean;
  origin?: Origin;
  /** It came in a bundle, or goes on from a study that did. Its suite and providers are not on this machine. */
  bundle?: {
    /** The study that came. */
    study: string;
    /** The tasks' inputs came with it. */
    inputs: boolean;
    /** What was done to its library while it ran. The log itself stayed behind. */
    libraryChanges: string[];
    /** What its verifiers could reach there, in words. */
    verifierEgress?: string;
  };
}

/** With the tasks, base harness and prompts stored beside it, everything that affects a study's results. */
export interface Manifest extends Setup {
  tackroom: string;
  sandbox: SandboxPin;
  /** What rollouts may reach, and the ways in which an answer could get past that. */
  egress: Policy & { gaps: string[] };
  /** OpenCode's or Codex's. Null for the built-in executor. */
  executorVersion: string | null;
  /** Goes into every job's key. */
  fingerprint: string;
}

/** Another program ran it, so what its manifest says of how to run it means nothing. */
export function isImported({ origin }: Setup): boolean {
  return origin?.kind === 'import';
}

/** The sandbox in which a study's recorded replies are played again. */
export function sandboxLike({ spec, sandbox, bundle }: Manifest): Spec['sandbox'] {
  // A bundle cannot send work to this machine's cluster.
  return { ...spec.sandbox, type: bundle && sandbox.type === 'kubernetes' ? 'docker' : sandbox.type };
}

export function sandboxSlots({ spec, profiles = {} }: Setup): number {
  // Agents mostly wait for a model, so even a small machine can hold a few, and one for each slot of its server.
  const served = Object.values(profiles).map(({ slots = 1 }) => slots);
  return spec.sandbox.concurrency ?? Math.min(16, Math.max(4, availableParallelism(), ...served));
}

export function providerSlots({ providers, profiles }: Setup): [string, number][] {
  return Object.keys(providers).map((name) => [name, concurrencyOf(name, providers, profiles)]);
}

/** How many jobs can run at once. */
export function jobSlots(setup: Setup): number {
  return Math.min(
    sandboxSlots(setup),
    providerSlots(setup).reduce((sum, [, slots]) => sum + slots, 0),
  );
}

export function armNamed({ arms }: Setup, name: string): Arm {
  const arm = arms.find((candidate) => candidate.name === name);
  if (!arm) throw new Error(`The study has no arm named ${name}`);
  return arm;
}
