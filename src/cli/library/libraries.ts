import { InputError } from '../../engine/errors.ts';
import {
  configureLibrary,
  createLibrary,
  type LibrarySettings,
  listLibraries,
} from '../../engine/library/libraries.ts';
import { copyLibrary } from '../../engine/library/load.ts';
import { withStore } from '../store.ts';
import { type GlobalOptions, print } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';
import { changing } from './text.ts';

export function list(options: GlobalOptions): Promise<void> {
  return withStore(options, (store) =>
    print(options, listLibraries(store), (libraries) => [
      libraries.length === 0
        ? 'No libraries yet. A study with a harness2 arm fills one.'
        : table(libraries, [
            { title: 'name', cell: ({ name }) => name },
            { title: 'of study', cell: ({ study }) => study ?? '' },
            { title: 'lessons', figure: true, cell: ({ lessons }) => lessons },
            { title: 'in use', figure: true, cell: ({ active }) => active },
            { title: 'to review', figure: true, cell: ({ pending }) => pending },
            {
              title: 'settings',
              cell: ({ frozen, review }) =>
                [frozen && 'frozen', review && 'needs review'].filter(Boolean).join(', '),
            },
          ]),
    ]),
  );
}

export function create(options: GlobalOptions & LibrarySettings, name: string): Promise<void> {
  return changing(options, (store) => createLibrary(store, name, options));
}

export function copy(options: GlobalOptions, from: string, name: string): Promise<void> {
  return changing(options, (store) => copyLibrary(store, from, name));
}

export function set(
  { data, json, ...settings }: GlobalOptions & LibrarySettings,
  library: string,
): Promise<void> {
  if (Object.keys(settings).length === 0)
    throw new InputError('Say what to set: --name, --frozen, --no-frozen, --review or --no-review.');
  return changing({ data, json }, (store) => configureLibrary(store, library, settings));
}
