// Where just-bash differs from a real shell in ways that agents run into.
import { InMemoryFs, type IFileSystem, type SimpleCommandNode, type TransformPlugin } from 'just-bash';

const NULL_DEVICE = '/dev/null';

/** In just-bash /dev/null is a plain file, which hands back whatever was last thrown away. */
export class ShellFs extends InMemoryFs {
  override writeFile(...args: Parameters<IFileSystem['writeFile']>): Promise<void> {
    return args[0] === NULL_DEVICE ? Promise.resolve() : super.writeFile(...args);
  }

  override appendFile(...args: Parameters<IFileSystem['appendFile']>): Promise<void> {
    return args[0] === NULL_DEVICE ? Promise.resolve() : super.appendFile(...args);
  }
}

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
