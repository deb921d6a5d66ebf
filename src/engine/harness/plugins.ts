import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Harness } from './harness.pure.ts';
import { pluginsOf } from './install.ts';
import { type HookName, PluginError, startPlugin } from './plugin-worker.ts';

export { PluginError };

export type ToolArgs = Record<string, unknown>;

/**
 * The hooks, run as OpenCode runs them: in order, until one throws. In each result, `fired` holds the paths
 * of the plugins that changed something or threw. A call's id is its place, `AGENT/TURN.INDEX`.
 */
export interface Plugins {
  /** `blocked` is the text to give the model in place of running the tool. */
  before(
    tool: string,
    callId: string,
    args: ToolArgs,
  ): Promise<{ args: ToolArgs; blocked: string | null; fired: string[] }>;
  /** If a hook throws, its message is the output. */
  after(
    tool: string,
    callId: string,
    args: ToolArgs,
    output: string,
  ): Promise<{ output: string; threw: boolean; fired: string[] }>;
  /** Throws `PluginError` if a hook does. */
  system(text: string, agent?: string): Promise<{ text: string; fired: string[] }>;
}

const HOOK_TIMEOUT_MS = 30_000;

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
    pluginsOf(harness).map((path) => startPlugin(path, harness.get(path) ?? '', sandbox, timeoutMs)),
  );

  /** `stop` is what ended the chain: a hook's exception, or word that it hung or died. */
  async function pipe<T>(
    hook: HookName,
    input: object,
    value: T,
    shape: z.ZodType<T>,
  ): Promise<{ value: T; fired: string[]; stop?: { path: string; why: string } }> {
    const fired: string[] = [];
    for (const plugin of plugins.filter(({ hooks }) => hooks.includes(hook))) {
      const { path } = plugin;
      const result = await plugin.call(hook, input, value, shape);
      if (!('output' in result)) {
        const why = 'threw' in result ? result.threw : `[${path} failed: ${result.failed}]`;
        return { value, fired: [...fired, path], stop: { path, why } };
      }
      if (!isDeepStrictEqual(result.output, value)) fired.push(path);
      value = result.output;
    }
    return { value, fired };
  }

  return {
    async before(tool, callId, args) {
      const { value, fired, stop } = await pipe(
        'tool.execute.before',
        inputOf(tool, callId),
        { args },
        Before,
      );
      return { args: value.args, blocked: stop?.why ?? null, fired };
    },

    async after(tool, callId, args, output) {
      const input = { ...inputOf(tool, callId), args };
      const { value, fired, stop } = await pipe('tool.execute.after', input, { output }, After);
      return { output: stop?.why ?? value.output, threw: stop !== undefined, fired };
    },

    async system(text, sessionID = 'main') {
      const hook = 'experimental.chat.system.transform';
      const { value, fired, stop } = await pipe(hook, { sessionID }, { system: [text] }, System);
      if (stop)
        throw new PluginError(stop.path, 1, `Its ${hook} hook threw, which ends the run: ${stop.why}`);
      return { text: value.system.join('\n\n'), fired };
    },
  };
}

/** Plugins key their state by session, and each subagent has its own. */
function inputOf(tool: string, callID: string): object {
  return { tool, callID, sessionID: posix.dirname(callID) };
}
