import { textFiles } from '../../files.ts';
import { seededRandom } from '../../random.ts';
import { accounting } from '../starter/accounting.ts';
import { bugs } from '../starter/bugs.ts';
import { logs } from '../starter/logs.ts';
import type { SuiteEntry } from './format.ts';

/** The bundled suite. Each task draws from a stream of its own, so changing one leaves the others alone. */
export function drawStarterTasks(seed: string): SuiteEntry[] {
  return Object.entries({ accounting, bugs, logs }).flatMap(([domain, tasks]) =>
    Object.entries(tasks).map(([name, draw]): SuiteEntry => {
      const id = `${domain}/${name}`;
      const { prompt, inputs, grading } = draw(seededRandom(`${seed}:${id}`));
      return {
        task: { id, domain, prompt, inputs: () => Promise.resolve(textFiles(Object.entries(inputs))) },
        answerKey: () => Promise.resolve({ kind: 'check', files: textFiles(Object.entries(grading)) }),
      };
    }),
  );
}
