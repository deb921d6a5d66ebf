import { createStudy } from '../engine/study/create.ts';
import { demoStudy } from '../engine/study/examples.ts';
import { planStudy } from '../engine/study/plan.ts';
import { follow } from './follow.ts';
import { withStore } from './store.ts';
import { type GlobalOptions, note } from './terminal/output.ts';

export function run(options: GlobalOptions & { model?: string }): Promise<void> {
  return withStore(options, async (store) => {
    const file = demoStudy(options.model);
    if (options.model === undefined)
      note('The demo’s model is scripted. Its commands really run, and its results are really graded.');
    const owned = await createStudy(store, await planStudy(file, store), note);
    await follow(options, store, owned);
    note(
      `\nSee each task:    tackroom show ${owned.id}\nSee its lessons:  tackroom library list\nStart your own:   tackroom init my-study`,
    );
  });
}
