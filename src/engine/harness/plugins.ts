import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Harness } from './harness.pure.ts';
import { startPlugin, type HookName, type PluginWorker } from './plugin-worker.ts';
import { componentsOf, SURFACES } from './surface.pure.ts';

export { PluginError } from './plugin-worker.ts';

export type ToolArgs = Record<string, unknown>;

/** In each result, `fired` holds the paths of the plugins that changed, blocked or failed on something. */
export interface Plugins {
  /** `blocked` is the text to give the model in place of running the tool. */
  before(
    tool: string,
    callId: string,
    args: ToolArgs,
  ): Promise<{ args: ToolArgs; blocked: string | null; fired: string[] }>;
  after(
    tool: string,
    callId: string,
    args: ToolArgs,
    output: string,
  ): Promise<{ output: string; fired: string[] }>;
  system(text: string): Promise<{ text: string; fired: string[] }>;
}

const HOOK_TIMEOUT_MS = 30_000;

/** OpenCode gives every hook a session id, and plugins key their state by it. A rollout is one session. */
const sessionID = 'rollout';

const Before = z.object({ args: z.record(z.string(), z.unknown()) });
const After = z.object({ output: z.string() });
const System = z.object({ system: z.array(z.string()) });

/** Starts the harness's plugins inside the sandbox. They run in order of name. Throws `PluginError`. */
export async function loadPlugins(
  harness: Harness,
  sandbox: Sandbox,
  timeoutMs = HOOK_TIMEOUT_MS,
): Promise<Plugins> {
  const plugins = await Promise.all(
    componentsOf(SURFACES.opencode, harness)
      .filter(({ kind }) => kind === 'plugin')
      .map(({ root }) => startPlugin(root, harness.get(root) ?? '', sandbox, timeoutMs)),
  );
  const having = (hook: HookName): PluginWorker[] => plugins.filter(({ hooks }) => hooks.includes(hook));

  /** Passes a value through each plugin in turn. A plugin's failure is added to the value as text. */
  async function pipe<T>(
    hook: HookName,
    input: object,
    value: T,
    shape: z.ZodType<T>,
    withNote: (value: T, note: string) => T,
  ): Promise<{ value: T; fired: string[] }> {
    const fired: string[] = [];
    for (const plugin of having(hook)) {
      const result = await plugin.call(hook, input, value, shape);
      const next = 'output' in result ? result.output : withNote(value, failure(plugin, result));
      if (!isDeepStrictEqual(next, value)) fired.push(plugin.path);
      value = next;
    }
    return { value, fired };
  }

  return {
    async before(tool, callID, args) {
      const fired: string[] = [];
      for (const plugin of having('tool.execute.before')) {
        const result = await plugin.call(
          'tool.execute.before',
          { tool, sessionID, callID },
          { args },
          Before,
        );
        if (!('output' in result)) {
          // A guard that broke has not let the call through.
          const blocked = 'threw' in result ? result.threw : failure(plugin, result);
          return { args, blocked, fired: [...fired, plugin.path] };
        }
        if (!isDeepStrictEqual(result.output.args, args)) fired.push(plugin.path);
        args = result.output.args;
      }
      return { args, blocked: null, fired };
    },

    async after(tool, callID, args, output) {
      const { value, fired } = await pipe(
        'tool.execute.after',
        { tool, sessionID, callID, args },
        { output },
        After,
        (last, note) => ({ output: `${last.output}\n\n${note}` }),
      );
      return { output: value.output, fired };
    },

    async system(text) {
      const { value, fired } = await pipe(
        'experimental.chat.system.transform',
        { sessionID },
        { system: [text] },
        System,
        (last, note) => ({ system: [...last.system, note] }),
      );
      return { text: value.system.join('\n\n'), fired };
    },
  };
}

function failure({ path }: PluginWorker, result: { threw: string } | { failed: string }): string {
  return `[${path} failed: ${'threw' in result ? result.threw : result.failed}]`;
}
