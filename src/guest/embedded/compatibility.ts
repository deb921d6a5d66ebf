// Where just-bash differs from a real shell in ways that agents run into.
import {
  defineCommand,
  InMemoryFs,
  type IFileSystem,
  type SimpleCommandNode,
  type TransformPlugin,
} from 'just-bash';
import { posix } from 'node:path';
import { isSystemPath } from './tree.ts';

const NULL_DEVICE = '/dev/null';
const SNIFFED_BYTES = 32 * 1024;

/** In just-bash /dev/null is a plain file, which hands back whatever was last thrown away. */
export class ShellFs extends InMemoryFs {
  override writeFile(...args: Parameters<IFileSystem['writeFile']>): Promise<void> {
    return args[0] === NULL_DEVICE ? Promise.resolve() : super.writeFile(...args);
  }

  override appendFile(...args: Parameters<IFileSystem['appendFile']>): Promise<void> {
    return args[0] === NULL_DEVICE ? Promise.resolve() : super.appendFile(...args);
  }
}

/** Adds `-I`, which leaves binary files out of a recursive search. */
export const grep = defineCommand('grep', async (args, { fs, cwd, origCommand }) => {
  if (!origCommand) throw new Error('just-bash has no grep to extend.');
  const at = args.findIndex((arg) => /^-[a-dg-zEFHLPR]*I[a-zA-Z]*$/.test(arg));
  const flags = args[at]?.replace('I', '');
  if (!flags || args[at - 1] === '-e' || args.slice(0, at).includes('--')) return origCommand(args);

  const excluded = [];
  for (const path of fs.getAllPaths()) {
    if (isSystemPath(path) || !path.startsWith(cwd) || !(await fs.lstat(path)).isFile) continue;
    const binary = (await fs.readFileBuffer(path)).subarray(0, SNIFFED_BYTES).includes(0);
    if (binary) excluded.push(`--exclude=${posix.basename(path)}`);
  }
  return origCommand([...excluded, ...(flags === '-' ? args.toSpliced(at, 1) : args.with(at, flags))]);
});

/** just-bash reads every executable as a shell script. This turns `./check.py` into `python3 ./check.py`. */
export const pythonScripts: TransformPlugin = {
  name: 'python-scripts',
  transform({ ast }) {
    rewrite(ast);
    return { ast };
  },
};

function rewrite(node: unknown): void {
  if (typeof node !== 'object' || node === null) return;
  Object.values(node).forEach(rewrite);
  if (!('type' in node) || node.type !== 'SimpleCommand') return;

  const command = node as SimpleCommandNode;
  const last = command.name?.parts.at(-1);
  if (!command.name || last?.type !== 'Literal' || !/\/.*\.py$/.test(last.value)) return;
  command.args.unshift(command.name);
  command.name = { type: 'Word', parts: [{ type: 'Literal', value: 'python3' }] };
}
