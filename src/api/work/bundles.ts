import { mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../engine/errors.ts';
import type { Store } from '../../engine/store/store.ts';
import { type BundleChoices, exportBundle } from '../../engine/study/bundle/export.ts';
import { bundleImporter } from '../../engine/study/bundle/import.ts';
import { WINDOW_MIB } from '../../engine/study/bundle/limits.pure.ts';
import { exampleBundle } from '../../engine/study/examples.ts';

async function withScratchFile<T>(store: Store, use: (path: string) => Promise<T>): Promise<T> {
  const dir = await mkdtemp(join(store.dir, 'bundle-'));
  return use(join(dir, 'bundle')).finally(() => rm(dir, { recursive: true }));
}

export function pack(
  store: Store,
  id: string,
  choices: BundleChoices,
): Promise<{ file: Blob; warnings: string[] }> {
  return withScratchFile(store, async (path) => {
    const warnings = await exportBundle(store, id, choices, path);
    if ((await stat(path)).size <= WINDOW_MIB * 2 ** 20)
      return { file: new Blob([await readFile(path)]), warnings };
    throw new InputError(
      `The window saves bundles of up to ${WINDOW_MIB} MiB. Run \`tackroom export ${id} --format bundle -o FILE\`.`,
    );
  });
}

export function unpack(store: Store, file: Blob): Promise<{ study: string; warnings: string[] }> {
  return withScratchFile(store, async (path) => {
    await writeFile(path, new Uint8Array(await file.arrayBuffer()));
    if (!bundleImporter.recognises(path)) {
      throw new InputError(
        'That is not a bundle. Choose a .tackroom file; trajectories are imported in Replay.',
      );
    }
    const { studies: [study = ''] = [], warnings = [] } = await bundleImporter.run(store, path);
    return { study, warnings };
  });
}

export async function example(store: Store): Promise<string> {
  const { studies: [study = ''] = [] } = await bundleImporter.run(store, exampleBundle());
  return study;
}
