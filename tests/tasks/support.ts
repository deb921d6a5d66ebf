import { afterAll, beforeAll } from 'vitest';
import { type Files, textOf, under } from '../../src/engine/files.ts';
import { openSandboxes, type SandboxPin } from '../../src/engine/sandbox/index.ts';
import type { Sandbox, SandboxProvider } from '../../src/engine/sandbox/sandbox.ts';

export const textsOf = (files: Files) =>
  Object.fromEntries(Array.from(files, ([path, { bytes }]) => [path, textOf(bytes)]));

/** Real sandboxes for the enclosing suite. */
export function useSandboxes(pin: () => SandboxPin | Promise<SandboxPin>) {
  let provider: SandboxProvider;
  beforeAll(async () => {
    provider = await openSandboxes(await pin(), { owner: `tasks-test-${process.pid}`, warm: 1 });
  });
  afterAll(() => provider.close());

  async function inSandbox<T>(files: Files, work: (sandbox: Sandbox) => Promise<T>) {
    const sandbox = await provider.open();
    try {
      await sandbox.write(files);
      return await work(sandbox);
    } finally {
      await sandbox.close();
    }
  }

  /** The JSON that `command` prints, which must be all that it prints. */
  const runJson = (files: Files, command: string) =>
    inSandbox(files, async (sandbox) => {
      const result = await sandbox.exec(command, { timeoutMs: 30_000 });
      if (result.exitCode !== 0) throw new Error(JSON.stringify(result));
      return JSON.parse(result.stdout);
    });

  async function score(grading: Files, output: Files) {
    const files = new Map([...under('grading', grading), ...under('output', output)]);
    const { passed, total } = await runJson(files, 'python3 /workspace/grading/check.py');
    return passed / total;
  }

  return { inSandbox, runJson, score };
}
