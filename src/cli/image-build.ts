import { buildImage, type BuildOptions, DEFAULT_IMAGE } from '../engine/sandbox/index.ts';
import { type GlobalOptions, note, print } from './terminal/output.ts';

export async function run(options: GlobalOptions & BuildOptions): Promise<void> {
  const { id, bytes } = await buildImage({ from: options.from, network: options.network }, note);
  print(options, { image: DEFAULT_IMAGE, id, bytes }, () => [
    `Built ${DEFAULT_IMAGE} (${Math.round(bytes / 1e6)} MB).`,
  ]);
}
