import { applyChange, undoChange } from '../../engine/study/refine/apply.ts';
import { counted, listed } from '../../engine/text.pure.ts';
import { withStore } from '../store.ts';
import { type GlobalOptions, plain, print } from '../terminal/output.ts';

export function run(
  options: GlobalOptions & { rollout?: string; undo?: boolean },
  typed: string,
): Promise<void> {
  return withStore(options, (store) => {
    const result = options.undo ? undoChange(store, typed) : applyChange(store, typed, options.rollout);
    print(options, result, ({ id, source, applied, files }) => [
      plain(
        `${applied ? 'Changed' : 'Put back'} ${counted(files.length, 'file')} in ${source}: ${listed(files)}`,
      ),
      applied && `To take it back: tackroom apply ${id} --undo`,
    ]);
  });
}
