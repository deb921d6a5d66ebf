import { join } from 'node:path';
import { writeExample } from '../engine/study/examples.ts';
import { type GlobalOptions, print } from './terminal/output.ts';

export async function run(options: GlobalOptions, dir = '.'): Promise<void> {
  const files = await writeExample(dir);
  const study = join(dir, 'study.yaml');
  const typed = /\s/.test(study) ? `"${study}"` : study;
  print(options, { study, files }, () => [
    ['Wrote:', ...files.map((file) => `  ${join(dir, file)}`)].join('\n'),
    `Name your model in ${study}, then:\n  tackroom doctor ${typed}\n  tackroom run ${typed}`,
  ]);
}
