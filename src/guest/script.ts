import { messageOf } from '../engine/errors.ts';
import type { ScriptAnswer } from './machine.ts';

type Handler = (message: unknown) => unknown;

/** The inside of a worker, for Node and QuickJS alike: the first text is its source, the rest are calls. */
export function scriptRunner(require: (name: string) => unknown): (text: string) => Promise<ScriptAnswer> {
  let handler: Handler | undefined;

  return async (text) => {
    try {
      if (handler) return { json: JSON.stringify((await handler(JSON.parse(text))) ?? null) };

      const module: { exports: unknown } = { exports: {} };
      // eslint-disable-next-line @typescript-eslint/no-implied-eval -- this is the inside of the sandbox
      const script = new Function('module', 'exports', 'require', text);
      Reflect.apply(script, undefined, [module, module.exports, require]);
      if (typeof module.exports !== 'function') throw new Error('A worker must export a function.');
      handler = module.exports as Handler;
      return { json: 'null' };
    } catch (error) {
      return { error: messageOf(error) };
    }
  };
}
