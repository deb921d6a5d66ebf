import { resolve } from 'node:path';
import { InputError } from '../engine/errors.ts';
import { EXPORTERS, type ExportFormat, writeExport } from '../engine/study/export/export.ts';
import { withStore } from './store.ts';
import { type GlobalOptions, note, plain, print } from './terminal/output.ts';

interface Options extends GlobalOptions {
  format: ExportFormat;
  output?: string;
  inputs?: boolean;
  grading?: boolean;
  judgeCalls?: boolean;
}

export function run(options: Options, id: string): Promise<void> {
  const { format, output, inputs = true, grading = false, judgeCalls = false } = options;
  if (format !== 'bundle' && (!inputs || grading || judgeCalls)) {
    throw new InputError('--no-inputs, --grading and --judge-calls are for a bundle. Add --format bundle.');
  }
  const onWarning = (line: string): void => note(`Warning: ${line}`);
  return withStore(options, async (store) => {
    const content = EXPORTERS[format](store, id, { inputs, grading, judgeCalls, onWarning });
    if (output !== undefined) {
      await writeExport(output, content);
      print(options, { format, path: resolve(output) }, () => [plain(`Wrote ${output}.`)]);
    } else if (typeof content === 'string') process.stdout.write(content);
    else throw new InputError(`A ${format} cannot go to stdout. Say where to write it with -o PATH.`);
  });
}
