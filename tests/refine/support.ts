import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { hashOf } from '../../src/engine/hash.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { createRefinement } from '../../src/engine/study/refine/create.ts';
import { planRefinement } from '../../src/engine/study/refine/plan.ts';
import { type RefineRequest, refineSchema } from '../../src/engine/study/refine/request.pure.ts';
import { runStudy } from '../../src/engine/study/run.ts';
import { findStudy } from '../../src/engine/study/studies.ts';
import { viewOf } from '../../src/engine/study/view.ts';
import { programMissing } from '../support/needs.ts';
import { bash, studyFolder, type StudyOptions } from '../support/study.ts';
import { tempDir } from '../support/temp.ts';

export const STATS = {
  'stats.py': 'def mean(values):\n    return sum(values) / (len(values) + 1)\n',
  'test_stats.py': `import unittest
from stats import mean

class Mean(unittest.TestCase):
    def test_one(self):
        self.assertEqual(mean([4]), 4)

    def test_many(self):
        self.assertEqual(mean([1, 2, 3]), 2)
`,
};
export const MEND = bash(`sed -i 's/(len(values) + 1)/len(values)/' stats.py`);
/** A check that named the file would protect it. */
export const MENDED = `grep -q '/ len(values)' stats.p?`;

export const project = (files: Record<string, string | Uint8Array> = STATS) => realpathSync(tempDir(files));

/** Every entry below a folder, with its mode and its content. */
export function stateOf(dir: string, prefix = ''): Record<string, string> {
  return Object.fromEntries(
    readdirSync(dir).flatMap((name) => {
      const path = join(dir, name);
      const stats = lstatSync(path);
      const mode = stats.mode.toString(8);
      if (stats.isDirectory())
        return [[`${prefix}${name}/`, mode], ...Object.entries(stateOf(path, `${prefix}${name}/`))];
      return [
        [
          prefix + name,
          stats.isSymbolicLink() ? readlinkSync(path) : `${mode} ${hashOf(readFileSync(path))}`,
        ],
      ];
    }),
  );
}

export const gitMissing = programMissing('git');

export function git(cwd: string, args: string[], input?: string) {
  const env = { ...process.env, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', args, { cwd, input, env, encoding: 'utf8', stdio: 'pipe' });
}

/** Refines a project in this process, with a scripted model. */
export async function refined(
  source: string,
  request: Partial<RefineRequest> = {},
  options: StudyOptions = {},
) {
  const folder = await studyFolder({ plays: { solver: [MEND] }, files: {}, ...options });
  const store = openStore(folder.data);
  onTestFinished(() => store.close());
  const asked = refineSchema.parse({
    source,
    prompt: 'Mend mean.',
    checks: [MENDED],
    config: folder.file,
    ...request,
  });
  const owned = await createRefinement(store, await planRefinement(asked, store, store.dir), () => {});
  await runStudy(store, owned, { signal: new AbortController().signal, onNotice() {} });
  return { ...folder, store, id: owned.id, view: viewOf(store, findStudy(store, owned.id)) };
}
