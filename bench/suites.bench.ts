// Reading and pinning a suite as large as LAB, in which many tasks share one folder of documents.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { textFiles } from '../src/engine/files.ts';
import { writeFolder } from '../src/engine/folder.ts';
import { openStore } from '../src/engine/store/store.ts';
import { createStudy } from '../src/engine/study/create.ts';
import { planStudy } from '../src/engine/study/plan.ts';
import { parseStudy } from '../src/engine/study/spec.ts';
import { readSuite } from '../src/engine/tasks/suite.ts';

const [TASKS, SHARING, CRITERIA, DOCUMENTS] = [2010, 250, 54, 9288];

const criteria = Array.from({ length: CRITERIA }, (_, index) => ({
  id: `C-${index}`,
  title: 'Names the clause',
  match_criteria: 'PASS if the memo names the clause. '.repeat(10),
}));
const task = (docs_dir?: string): string =>
  JSON.stringify({ title: 'Memo', instructions: 'Write it.', criteria, docs_dir });
const many = (count: number, file: (index: number) => [string, string]): [string, string][] =>
  Array.from({ length: count }, (_, index) => file(index));

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return Math.round(performance.now() - started);
}

const dir = mkdtempSync(join(tmpdir(), 'tackroom-bench-'));

async function pin(perDomain: number): Promise<number> {
  const spec = {
    tasks: './tasks',
    select: { domains: ['firm'], perDomain },
    models: { solver: 'demo/demo' },
    sandbox: { type: 'embedded' },
  };
  const store = openStore(join(dir, `data-${perDomain}`));
  const plan = await planStudy(parseStudy(JSON.stringify(spec), join(dir, 'study.yaml')), store);
  return timed(async () => (await createStudy(store, plan, () => {})).release()).finally(() => store.close());
}

try {
  await writeFolder(
    join(dir, 'tasks'),
    textFiles([
      ...many(TASKS - SHARING, (index) => [`area-${index % 26}/task-${index}/task.json`, task()]),
      ...many(SHARING, (index) => [`firm/tasks/${index}/task.json`, task('../../dms')]),
      ...many(DOCUMENTS, (index) => [
        `firm/dms/${index % 300}/${index}.txt`,
        randomBytes(2048).toString('hex'),
      ]),
    ]),
  );
  console.log(`Reading ${TASKS} tasks of ${CRITERIA} criteria: ${await timed(() => readSuite(dir))} ms`);
  const [one, all] = [await pin(1), await pin(SHARING)];
  console.log(`Pinning 1 task with ${DOCUMENTS} documents: ${one} ms`);
  console.log(`Pinning ${SHARING} that share them: ${all} ms, ${(all / one).toFixed(2)} times as long`);
} finally {
  rmSync(dir, { recursive: true, force: true });
}
