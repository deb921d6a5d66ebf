import { defineCommand, type ResolvedCommandContext } from 'just-bash';

const SNIFFED_BYTES = 32 * 1024;
/** Letters that take a value, which is the rest of the word or else the next one. */
const SHORT_OPTIONS = /^-([^efmABC]*)(?:([efmABC])(.*))?$/s;

interface CommandLine {
  /** The one-letter options that take no value. */
  letters: string;
  /** Every other option, and the pattern. */
  options: string[];
  paths: string[];
}

/** just-bash's grep has no `-I`, and its `-r` passes over hidden files. So it is handed the files to search. */
export const grep = defineCommand('grep', async (args, context) => {
  if (!context.origCommand) throw new Error('just-bash has no grep to extend.');
  const line = parse(args);
  const { letters, options, paths } = line;
  if (!/[rRI]/.test(letters)) return context.origCommand(args);

  const roots = paths.length === 0 && /[rR]/.test(letters) ? [''] : paths;
  const files = [];
  for (const root of roots) files.push(...(await filesAt(root, line, context)));
  if (files.length === 0 && roots.length > 0) return { stdout: '', stderr: '', exitCode: 1 };

  // Given files alone, `-r` only makes it print their names.
  const flags = letters.replace(files[0] === roots[0] ? /[rRI]/g : /I/g, '');
  return context.origCommand([...(flags ? [`-${flags}`] : []), ...options, '--', ...files]);
});

function parse(args: string[]): CommandLine {
  const line: CommandLine = { letters: '', options: [], paths: [] };
  const rest = [...args];
  let hasPattern = false;
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === '--') {
      line.paths.push(...rest.splice(0));
    } else if (/^--(include|exclude|exclude-dir)$/.test(arg)) {
      line.options.push(`${arg}=${rest.shift() ?? ''}`);
    } else if (arg.startsWith('--')) {
      line.options.push(arg);
    } else if (/^-./.test(arg)) {
      const [, letters = '', valued, value] = SHORT_OPTIONS.exec(arg) ?? [];
      line.letters += letters;
      if (valued) line.options.push(`-${valued}`, value || (rest.shift() ?? ''));
      hasPattern ||= valued === 'e' || valued === 'f';
    } else {
      line.paths.push(arg);
    }
  }
  if (!hasPattern) line.options.push(...line.paths.splice(0, 1).flatMap((pattern) => ['-e', pattern]));
  return line;
}

async function filesAt(path: string, line: CommandLine, context: ResolvedCommandContext): Promise<string[]> {
  const { letters, options } = line;
  const { fs, cwd } = context;
  const absolute = fs.resolvePath(cwd, path || '.');
  // What is missing is for grep itself to report.
  const stats = await fs.stat(absolute).catch(() => undefined);
  if (stats?.isFile && letters.includes('I')) {
    return (await fs.readFileBuffer(absolute)).subarray(0, SNIFFED_BYTES).includes(0) ? [] : [path];
  }
  if (!stats?.isDirectory || !/[rR]/.test(letters)) return [path];

  const files = [];
  for (const name of await fs.readdir(absolute)) {
    const { isSymbolicLink, isDirectory } = await fs.lstat(`${absolute}/${name}`);
    if (isSymbolicLink || (isDirectory && options.includes(`--exclude-dir=${name}`))) continue;
    files.push(...(await filesAt(path ? `${path.replace(/\/$/, '')}/${name}` : name, line, context)));
  }
  return files;
}
