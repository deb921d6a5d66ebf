import colors from 'picocolors';
import type { Check } from '../engine/study/doctor/check.ts';
import { diagnose } from '../engine/study/doctor/doctor.ts';
import { readStudy } from '../engine/study/spec.ts';
import { withStore } from './store.ts';
import { EXIT, type GlobalOptions, note, plain, print } from './terminal/output.ts';

const SIGNS: Record<Check['status'], string> = {
  ok: colors.green('✓'),
  warning: colors.yellow('!'),
  failed: colors.red('✗'),
};

export function run(options: GlobalOptions, path?: string): Promise<void> {
  return withStore(options, async (store) => {
    const checks = await diagnose(store, path === undefined ? undefined : readStudy(path), note);
    const ok = checks.every(({ status }) => status !== 'failed');
    const width = Math.max(...checks.map(({ name }) => name.length));
    print(options, { ok, checks }, () => [
      checks
        .map(({ name, status, detail }) => `${SIGNS[status]} ${plain(`${name.padEnd(width)}  ${detail}`)}`)
        .join('\n'),
      path === undefined &&
        "To check a study's tasks and models too, give its file: tackroom doctor study.yaml",
    ]);
    if (!ok) process.exitCode = EXIT.badInput;
  });
}
