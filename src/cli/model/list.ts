import { formatBytes } from '../../engine/figures.pure.ts';
import { embeddedModels, modelsFolder } from '../../engine/models/embedded/files.ts';
import { type GlobalOptions, plain, print } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';

export function run(options: GlobalOptions): void {
  print(options, embeddedModels(), (models) => [
    table(models, [
      { title: 'model', cell: ({ name }) => name },
      {
        title: 'size',
        figure: true,
        cell: ({ bytes, downloaded }) => `${downloaded ? '' : 'about '}${formatBytes(bytes)}`,
      },
      {
        title: 'on this machine',
        cell: ({ downloaded, fits }) =>
          downloaded ? 'downloaded' : fits ? 'can be pulled' : 'needs more memory',
      },
    ]),
    `Downloads are kept in ${plain(modelsFolder())}.`,
  ]);
}
