import { resolve } from 'node:path';
import { InputError } from '../engine/errors.ts';
import { EXPORTERS, type ExportFormat, writeExport } from '../engine/study/export/export.ts';
import { withStore } from './store.ts';
import { type GlobalOptions, plain, print } from './terminal/output.ts';

interface Options extends GlobalOptions {
  format: ExportFormat;
  output?: string;
}

export function run(options: Options, id: string): Promise<void> {
  const { format, output } = options;
  return withStore(options, async (store) => {
    const content = EXPORTERS[format](store, id);
    if (output !== undefined) {
      await writeExport(output, content);
      print(options, { format, path: resolve(output) }, () => [plain(`Wrote ${output}.`)]);
    } else if (typeof content === 'string') process.stdout.write(content);
    else throw new InputError(`A ${format} cannot go to stdout. Say where to write it with -o PATH.`);
  });
}
