import { textOf } from '../../files.ts';
import { clip } from '../../text.pure.ts';
import type { Workplace } from '../executor.ts';
import { readIfThere } from '../sandbox-io.ts';

const QUOTED_CHARACTERS = 200;

/** Those of `named` that are not in `output/`; with none named, any file. A task with no such folder lacks nothing. */
export async function missingDeliverables(
  { sandbox, signal }: Workplace,
  named: readonly string[] = [],
): Promise<string[]> {
  const { exitCode, stdout } = await sandbox.exec('find output -type f', { timeoutMs: 30_000, signal });
  if (exitCode !== 0) return [];
  const present = stdout.split('\n').filter(Boolean);
  if (named.length > 0) return named.filter((path) => !present.includes(path));
  return present.length > 0 ? [] : ['a file in output/'];
}

/** Says which of the `named` JSON files cannot be parsed, if any. */
export async function malformedJson(
  { sandbox }: Workplace,
  named: readonly string[],
): Promise<string | null> {
  for (const path of named.filter((name) => name.endsWith('.json'))) {
    const bytes = await readIfThere(sandbox, path);
    if (!bytes) continue;
    const text = textOf(bytes);
    try {
      JSON.parse(text);
    } catch {
      return `${path} is not valid JSON. It holds: ${clip(text.trim(), QUOTED_CHARACTERS) || 'nothing'}`;
    }
  }
  return null;
}
