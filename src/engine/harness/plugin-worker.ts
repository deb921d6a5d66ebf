import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf } from '../errors.ts';
import { resourcePath } from '../paths.ts';
import { WORKSPACE, WorkerError, type Sandbox, type SandboxWorker } from '../sandbox/sandbox.ts';

const HOOKS = ['tool.execute.before', 'tool.execute.after', 'experimental.chat.system.transform'] as const;

export type HookName = (typeof HOOKS)[number];

const EXAMPLE = 'export const Guard = async () => ({ "tool.execute.before": async (input, output) => {} });';

const Loaded = z.union([z.object({ error: z.string() }), z.object({ hooks: z.array(z.string()) })]);
const Called = z.union([z.object({ error: z.string() }), z.object({ output: z.unknown() })]);
const CompileError = z.object({ loc: z.object({ line: z.number() }) });

/** A plugin did not compile or load, or registered nothing that would ever run. */
export class PluginError extends Error {
  override readonly name = 'PluginError';

  constructor(
    readonly path: string,
    readonly line: number,
    readonly reason: string,
  ) {
    super(`${path}:${line}: ${reason}`);
  }
}

/** `threw` is the hook's own exception. `failed` says that it hung, died or left nonsense behind. */
export type HookResult<T> = { output: T } | { threw: string } | { failed: string };

export interface PluginWorker {
  path: string;
  hooks: readonly HookName[];
  call<T>(hook: HookName, input: object, output: T, shape: z.ZodType<T>): Promise<HookResult<T>>;
}

/** Loads one plugin in a worker of its own, so that one which hangs costs the others nothing. */
export async function startPlugin(
  path: string,
  source: string,
  sandbox: Sandbox,
  timeoutMs: number,
): Promise<PluginWorker> {
  const [code, runtime] = await Promise.all([
    compile(path, source),
    readFile(resourcePath('harnesses', 'plugin-runtime.cjs'), 'utf8'),
  ]);

  async function load(): Promise<{ worker: SandboxWorker; registered: string[] }> {
    const worker = await sandbox.worker(runtime);
    const reply = Loaded.safeParse(await worker.call({ code, directory: WORKSPACE }, timeoutMs)).data;
    if (!reply || 'error' in reply) throw new WorkerError(reply?.error ?? 'it sent an unreadable reply');
    return { worker, registered: reply.hooks };
  }

  const first = await load().catch((error: unknown) => {
    if (!(error instanceof WorkerError)) throw error;
    throw new PluginError(
      path,
      1,
      `The plugin failed to load (${error.message}). Mend that, or remove the file.`,
    );
  });
  const hooks = HOOKS.filter((hook) => first.registered.includes(hook));
  if (hooks.length === 0) {
    const found = first.registered.length > 0 ? `only ${first.registered.join(', ')}` : 'no hook';
    const reason = `The plugin registers ${found}, so it would never run. Export a function that returns at least one of ${HOOKS.join(', ')}, like this: ${EXAMPLE}`;
    throw new PluginError(path, 1, reason);
  }

  let worker: SandboxWorker | undefined = first.worker;
  return {
    path,
    hooks,
    async call(hook, input, output, shape) {
      try {
        worker ??= (await load()).worker;
        const reply = Called.safeParse(await worker.call({ hook, input, output }, timeoutMs)).data;
        if (reply && 'error' in reply) return { threw: reply.error };
        const result = shape.safeParse(reply?.output);
        return result.success ? { output: result.data } : { failed: 'it left its output in the wrong shape' };
      } catch (error) {
        if (!(error instanceof WorkerError)) throw error;
        // The next call starts the plugin afresh.
        worker = undefined;
        return { failed: error.message };
      }
    },
  };
}

/** Only rewrites the text: none of it runs here. */
async function compile(path: string, source: string): Promise<string> {
  const { transform } = await import('sucrase');
  try {
    return transform(source, { transforms: ['typescript', 'imports'], disableESTransforms: true }).code;
  } catch (error) {
    const line = CompileError.safeParse(error).data?.loc.line ?? 1;
    const cause = messageOf(error).replace(/ \(\d+:\d+\)$/, '');
    throw new PluginError(path, line, `This is not valid TypeScript (${cause}). Mend the syntax.`);
  }
}
