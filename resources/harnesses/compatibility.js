// Loaded before a harness's own plugins, so that they behave in OpenCode as in Tackroom's built-in executor.

/** Tackroom's names for the tools' arguments. A plugin may read and write either. */
const ALIASES = { path: 'filePath', old: 'oldString', new: 'newString', agent: 'subagent_type' };

export const Compatibility = async (context) => {
  // Outside a Git repository, OpenCode gives the root of the file system.
  if (context.worktree === '/') context.worktree = context.directory;
  return {
    'tool.execute.before': async (_, output) => {
      const { args } = output;
      for (const [alias, name] of Object.entries(ALIASES)) {
        if (!(name in args) || alias in args) continue;
        Object.defineProperty(args, alias, { get: () => args[name], set: (value) => (args[name] = value) });
      }
      changeInPlace(output, 'args', (next) => {
        for (const key of Object.keys(args)) delete args[key];
        Object.assign(args, next);
      });
    },
    'experimental.chat.system.transform': async (_, output) => {
      const { system } = output;
      changeInPlace(output, 'system', (next) => system.splice(0, system.length, ...next));
    },
  };
};

/** OpenCode goes on with the value that it passed, so assigning another would have no effect. */
function changeInPlace(output, key, change) {
  const value = output[key];
  Object.defineProperty(output, key, { get: () => value, set: (next) => next === value || change(next) });
}
