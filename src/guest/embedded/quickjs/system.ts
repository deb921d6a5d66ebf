import type { SystemCalls, SystemOutcome } from '../script-host.ts';

declare function __system(call: string): string;

/** Asks the sandbox's process, and waits. Failures carry a `code`, as Node's do. */
export function system<Name extends keyof SystemCalls>(
  name: Name,
  ...args: Parameters<SystemCalls[Name]>
): Awaited<ReturnType<SystemCalls[Name]>> {
  const outcome = JSON.parse(__system(JSON.stringify([name, ...args]))) as SystemOutcome;
  if ('error' in outcome) {
    throw Object.assign(new Error(outcome.error), { code: /^E[A-Z]+/.exec(outcome.error)?.[0] });
  }
  return outcome.value as Awaited<ReturnType<SystemCalls[Name]>>;
}
