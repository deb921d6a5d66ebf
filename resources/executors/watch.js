// Runs inside OpenCode, and writes to the journal what its requests do not show. It changes no outcome.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const WATCHED = ['tool.execute.before', 'tool.execute.after', 'experimental.chat.system.transform'];

function note(kind, { call = '', path = '', text = '' }) {
  const line = [kind, call, path, text.replace(/\s+/g, ' ').slice(0, 500)].join('\t');
  appendFileSync(join(import.meta.dirname, 'journal'), `${line}\n`);
}

/** The harness's plugin at `path`. OpenCode itself says nothing when one fails to load. */
export const watched = (path) => async (context) => {
  const registered = [];
  try {
    const exported = await import(join(import.meta.dirname, path));
    for (const create of new Set(Object.values(exported))) registered.push((await create(context)) ?? {});
  } catch (error) {
    note('broke', { path, text: String(error?.message ?? error) });
    return {};
  }
  note('loaded', { path });

  const hooks = Object.assign({}, ...registered);
  for (const name of Object.keys(hooks).filter((key) => typeof hooks[key] === 'function')) {
    const run = async (...given) => {
      for (const each of registered) await each[name]?.(...given);
    };
    hooks[name] = WATCHED.includes(name) ? marking(path, run) : run;
  }
  return hooks;
};

const marking = (path, run) => async (input, output) => {
  const { args, system } = output;
  const state = () => JSON.stringify(args ?? system ?? output.output);
  const before = state();
  let fired = true;
  try {
    await run(input, output);
    fired = state() !== before;
  } finally {
    if (fired) note('fired', { call: input.callID, path });
  }
};

export const Calls = async () => ({
  // It is set for OpenCode's own start only.
  'shell.env': async (_, { env }) => {
    env.npm_config_offline = 'false';
  },
  event: async ({ event }) => {
    const { type, tool, callID, state } = event.properties?.part ?? {};
    if (type !== 'tool' || !['completed', 'error'].includes(state.status)) return;
    // The last outputs before a compaction are in no request.
    writeFileSync(join(import.meta.dirname, `output-${callID}`), state.output ?? state.error);
    if (state.status === 'error' || tool === 'invalid' || ![undefined, 0].includes(state.metadata?.exit)) {
      note('failed', { call: callID });
    }
  },
});
