import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { textOf } from '../../files.ts';
import { Exclusions, foldersAbove, IGNORE_FILE, patternsIn } from '../../method/results/change/exclusions.ts';
import type { OuterIgnores } from '../../tasks/project.ts';

const GIT_MS = 10_000;

/** The user's global ignores, the repository's `info/exclude`, and each `.gitignore` above the folder. */
export function outerIgnores(source: string): OuterIgnores {
  const settings = gitSettings(source);
  const configured = settings.get('core.excludesfile')?.replace(/^~(?=\/)/, homedir);
  const usual = join(process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'git', 'ignore');
  const top = repositoryOf(source);
  const alone = {
    prefix: '',
    patterns: patternsIn('', textIn(resolve(top ?? source, configured ?? usual))),
    ignoreCase: settings.get('core.ignorecase') === 'true',
  };
  if (top === undefined) return alone;

  const path = relative(top, source).replaceAll(sep, '/');
  const above = path ? ['', ...foldersAbove(path).reverse()] : [];
  const patterns = [
    ...alone.patterns,
    ...patternsIn('', textIn(join(commonFolder(top), 'info', 'exclude'))),
    ...above.flatMap((folder) => patternsIn(folder, textIn(join(top, folder, IGNORE_FILE)))),
  ];
  // A repository that ignores the whole folder, as one of dotfiles may, has nothing to say about its parts.
  if (path && new Exclusions({ ...alone, patterns }, () => undefined).of(path, true) === 'ignored')
    return alone;
  return { ...alone, patterns, prefix: path && `${path}/` };
}

/** Empty unless it is a file. */
function textIn(path: string): string {
  return existsSync(path) && statSync(path).isFile() ? textOf(readFileSync(path)) : '';
}

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** In a worktree or a submodule, `.git` is a file that says where the folder is. */
function commonFolder(top: string): string {
  const own = resolve(top, /^gitdir: (.+)/.exec(textIn(join(top, '.git')))?.[1] ?? '.git');
  return resolve(own, textIn(join(own, 'commondir')).trim());
}

/** `git config` only reads: unlike the commands that list files, it starts no hook, monitor or filter. */
function gitSettings(source: string): Map<string, string> {
  try {
    const args = ['-C', source, 'config', '--null', '--get-regexp', '^core\\.(excludesfile|ignorecase)$'];
    // Windows would look for `git` in the current folder first, and that may be the project.
    const text = execFileSync('git', args, {
      cwd: dirname(process.execPath),
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: GIT_MS,
      windowsHide: true,
    });
    return new Map(
      Array.from(text.matchAll(/([\w.]+)\n([^\0]*)/g), ([, name = '', value = '']) => [name, value]),
    );
  } catch {
    // Neither is set, or there is no Git.
    return new Map();
  }
}
