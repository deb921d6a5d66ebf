// Hosts one plugin inside a sandbox. The first message loads it, and each later one calls a hook.

const AsyncFunction = (async () => {}).constructor;

/** OpenCode's names for the built-in tools' arguments. A plugin may read and write either. */
const ALIASES = { filePath: 'path', oldString: 'old', newString: 'new', subagent_type: 'agent' };

/** What each of the plugin's exported functions returned. */
const registered = [];

module.exports = async (message) => {
  try {
    return await (message.hook ? call(message) : load(message));
  } catch (error) {
    return { error: String(error?.message ?? error) || 'The plugin threw an error with no message.' };
  }
};

async function load({ code, directory }) {
  const plugin = { exports: {} };
  await new AsyncFunction('exports', 'module', 'require', code)(plugin.exports, plugin, importModule);
  const context = { directory, worktree: directory, $: shell };
  const [constant] = Object.keys(plugin.exports).filter((name) => typeof plugin.exports[name] !== 'function');
  if (constant) throw new Error(`it exports "${constant}", and OpenCode skips a file that exports anything but functions`);
  for (const create of new Set(Object.values(plugin.exports))) registered.push((await create(context)) ?? {});
  const hooks = registered.flatMap((each) => Object.keys(each).filter((key) => typeof each[key] === 'function'));
  return { hooks };
}

function importModule(name) {
  try {
    return require(name);
  } catch {
    throw new Error(`"${name}" cannot be imported; use only node:fs, node:path, node:child_process and import type`);
  }
}

async function call({ hook, input, output }) {
  if (hook === 'tool.execute.after') Object.assign(output, { title: input.tool, metadata: {} });
  addAliases(input.args ?? output.args ?? {});
  for (const hooks of registered) {
    if (typeof hooks[hook] === 'function') await hooks[hook](input, output);
  }
  if (output.args) output.args = withoutAliases(output.args);
  return { output };
}

function addAliases(args) {
  for (const [alias, name] of Object.entries(ALIASES)) {
    if (!(name in args) || alias in args) continue;
    Object.defineProperty(args, alias, { get: () => args[name], set: (value) => (args[name] = value) });
  }
}

/** For a plugin that built new arguments under OpenCode's names. */
function withoutAliases(args) {
  return Object.fromEntries(
    Object.entries(args).map(([key, value]) => [Object.hasOwn(ALIASES, key) ? ALIASES[key] : key, value]),
  );
}

/** The part of Bun's shell that plugins use: await $`ls ${folder}`.nothrow().text() */
function shell(strings, ...values) {
  const quote = (value) => `'${String(value).replaceAll("'", `'\\''`)}'`;
  let command = String.raw(strings, ...values.map((value) => [value].flat().map(quote).join(' ')));
  let throws = true;
  let started;

  async function run() {
    const { exitCode, stdout, stderr } = execute(command);
    const ended = { exitCode, stdout: bufferLike(stdout), stderr: bufferLike(stderr) };
    if (exitCode !== 0 && throws) throw Object.assign(new Error(`Failed with exit code ${exitCode}`), ended);
    return { ...ended, text: () => stdout, json: () => JSON.parse(stdout) };
  }

  const result = () => (started ??= run());
  const pending = {
    quiet: () => pending,
    nothrow() {
      throws = false;
      return pending;
    },
    cwd(folder) {
      command = `cd ${quote(folder)} || exit\n${command}`;
      return pending;
    },
    text: async () => (await result()).text(),
    json: async () => (await result()).json(),
    then: (resolve, reject) => result().then(resolve, reject),
    catch: (reject) => result().catch(reject),
  };
  return pending;
}

/** Bun gives buffers, which lack most methods of text. Not every sandbox has `Buffer`. */
function bufferLike(text) {
  return { length: text.length, includes: (part) => text.includes(part), toString: () => text };
}

function execute(command) {
  try {
    const stdout = require('node:child_process').execSync(command, { encoding: 'utf8', stdio: 'pipe' });
    return { exitCode: 0, stdout, stderr: '' };
  } catch (error) {
    return { exitCode: error.status ?? 1, stdout: String(error.stdout ?? ''), stderr: String(error.stderr ?? error.message) };
  }
}
