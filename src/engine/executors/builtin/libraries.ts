import type { Sandbox } from '../../sandbox/sandbox.ts';

/** Those that models reach for first. */
const LIBRARIES = [
  'pandas',
  'numpy',
  'scipy',
  'matplotlib',
  'openpyxl',
  'docx',
  'pptx',
  'pypdf',
  'yaml',
  'pytest',
];

/** A sentence on what Python can import in a sandbox, or nothing if it has no Python. */
export async function describePython(sandbox: Sandbox, signal: AbortSignal): Promise<string> {
  const program = `from importlib.util import find_spec; print(*filter(find_spec, ${JSON.stringify(LIBRARIES)}))`;
  const { exitCode, stdout } = await sandbox.exec(`python3 -c '${program}'`, { timeoutMs: 30_000, signal });
  if (exitCode !== 0) return '';
  const found = LIBRARIES.filter((name) => stdout.split(/\s/).includes(name));
  if (found.length === 0) return 'Python has its standard library alone: there is no pandas and no numpy.';
  const lacking = found.includes('pandas') ? '' : ' There is no pandas.';
  return `Python has its standard library, and ${found.join(', ')}.${lacking}`;
}
