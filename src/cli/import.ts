import { formatTokens } from '../engine/figures.pure.ts';
import { describeOutcomes } from '../engine/library/findings.pure.ts';
import { importPath } from '../engine/study/import/import.ts';
import { findRollout } from '../engine/study/rollouts.ts';
import { findStudy } from '../engine/study/studies.ts';
import { counted } from '../engine/text.pure.ts';
import { withStore } from './store.ts';
import { type GlobalOptions, note, print } from './terminal/output.ts';
import { table } from './terminal/table.ts';

export function run(options: GlobalOptions, path: string): Promise<void> {
  return withStore(options, async (store) => {
    const imported = await importPath(store, path);
    for (const warning of imported.warnings) note(`Warning: ${warning}`);

    print(options, imported, ({ studies, rollouts, lessons, outcomes }) => {
      if (outcomes) return [describeOutcomes(outcomes)];
      const alone = studies.length > 0 ? [] : rollouts.map((id) => findRollout(store, id));
      const counts = [
        studies.length > 0 && counted(studies.length, 'study', 'studies'),
        rollouts.length > 0 && counted(rollouts.length, 'rollout'),
        lessons.length > 0 && counted(lessons.length, 'lesson'),
      ];
      return [
        `Imported ${counts.filter(Boolean).join(', ')}.`,
        studies.length > 0 &&
          table(studies, [
            { title: 'study', cell: (id) => id },
            { title: 'name', cell: (id) => findStudy(store, id).name },
          ]),
        alone.length > 0 &&
          table(alone, [
            { title: 'id', cell: ({ id }) => id },
            { title: 'file', cell: ({ label }) => label },
            { title: 'format', cell: ({ format }) => format ?? '' },
            {
              title: 'agent',
              cell: ({ executor, scripted }) => (scripted ? `${executor} (scripted)` : executor),
            },
            { title: 'steps', figure: true, cell: ({ totals }) => totals.steps },
            { title: 'calls', figure: true, cell: ({ totals }) => totals.calls },
            {
              title: 'tokens',
              figure: true,
              cell: ({ totals: { inputTokens, outputTokens } }) =>
                formatTokens(inputTokens === null ? null : inputTokens + (outputTokens ?? 0)),
            },
          ]),
      ];
    });
  });
}
