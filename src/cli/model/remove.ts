import { embeddedId, removeModel } from '../../engine/models/embedded/files.ts';
import { type GlobalOptions, plain, print } from '../terminal/output.ts';

export async function run(options: GlobalOptions, typed: string): Promise<void> {
  const id = embeddedId(typed);
  await removeModel(id);
  print(options, { removed: `embedded/${id}` }, ({ removed }) => [`Removed ${plain(removed)}.`]);
}
