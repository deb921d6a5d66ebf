import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { textFiles, under } from '../../files.ts';
import { readFolder } from '../../folder.ts';
import type { AnswerKey } from '../answer-key.ts';
import type { SuiteEntry } from './format.ts';
import { configOf, type HarborConfig, harborEntry, TASK, verifierOf } from './harbor.ts';
import { foldersWith, hasFolder, readData, readText } from './reading.ts';

const DATASET = 'dataset.toml';

/** Its verifiers write these. A stage that saw one would be reading a grade. */
const MARKERS = [
  'deterministic_eval_summary',
  'deterministic_eval_result',
  'judge_scope_and_deterministic_status',
  'Judge findings on the rendered result',
  '"passed_count"',
  '"pass_rate"',
  '"test_pass_rate"',
];

const datasetSchema = z.object({
  dataset: z.object({ id: z.string().default('') }).prefault({}),
  verifier: z.object({ engine: z.string().optional() }).prefault({}),
});

/** WorkBuddy-Bench: one subset, its `tasks/`, or a checkout with subsets in `datasets/`. Its tasks are Harbor's. */
export function readWorkBuddy(location: string): SuiteEntry[] {
  const top =
    basename(location) === 'tasks' && existsSync(join(location, '..', DATASET))
      ? dirname(location)
      : location;
  return [...foldersWith(top, DATASET, 2)].flatMap((root) => {
    const { dataset, verifier } = readData(join(root, DATASET), parseToml, datasetSchema);
    const [name, composite] = [dataset.id || basename(root), verifier.engine === 'composite'];
    if (!composite && !name.startsWith('wb-bench')) return [];
    const isCode = name.includes('code');

    return Array.from(foldersWith(join(root, 'tasks'), TASK, 1), (dir): SuiteEntry => {
      const config = configOf(dir);
      const { role, category = name } = config.metadata;
      const entry = harborEntry(dir, config, (isCode && role) || category);
      return {
        task: { ...entry.task, workspace: { inputs: '', result: 'state', markers: MARKERS } },
        answerKey: () => (composite ? compositeKey(root, dir, config, isCode) : entry.answerKey()),
      };
    });
  });
}

/** The part of the dataset that its plugin reads, laid out as it was. */
async function compositeKey(
  root: string,
  dir: string,
  config: HarborConfig,
  isCode: boolean,
): Promise<AnswerKey> {
  const folder = async (parent: string, name: string, place: string): Promise<AnswerKey['files']> =>
    under(place, hasFolder(parent, name) ? await readFolder(join(parent, name)) : []);
  const task = `dataset/tasks/${basename(dir)}`;
  const files = new Map([
    ...textFiles([
      [`dataset/${DATASET}`, readText(join(root, DATASET))],
      [`${task}/${TASK}`, readText(join(dir, TASK))],
      [`${task}/instruction.md`, readText(join(dir, 'instruction.md'))],
    ]),
    ...(await folder(root, 'shared', 'dataset/shared')),
    ...(await folder(dir, 'tests', `${task}/tests`)),
  ]);
  const verifier = verifierOf(config);
  const user = verifier.user ?? (isCode ? null : 'root');
  return { kind: 'verifier', files, verifier: { ...verifier, runner: 'composite', user } };
}
