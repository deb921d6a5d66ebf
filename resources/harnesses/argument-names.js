// Lets the plugins after this one read and write a tool's arguments under Tackroom's names too.
const ALIASES = { path: 'filePath', old: 'oldString', new: 'newString', agent: 'subagent_type' };

export const ArgumentNames = async () => ({
  'tool.execute.before': async (_, { args }) => {
    for (const [alias, name] of Object.entries(ALIASES)) {
      if (!(name in args) || alias in args) continue;
      Object.defineProperty(args, alias, { get: () => args[name], set: (value) => (args[name] = value) });
    }
  },
});
