import { formatScore } from '../../engine/figures.pure.ts';
import { type Health, healthOf } from '../../engine/library/health.ts';
import { counted } from '../../engine/text.pure.ts';
import { withStore } from '../store.ts';
import { type GlobalOptions, print } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';
import { when } from './text.ts';

const POINTS_SHOWN = 8;

export function run(options: GlobalOptions & { domain?: string }, library?: string): Promise<void> {
  return withStore(options, (store) =>
    print(options, healthOf(store, { library, domain: options.domain }), healthText),
  );
}

function healthText({
  lessons,
  active,
  pending,
  offered,
  read,
  shareRead,
  refusals,
  history,
}: Health): string[] {
  if (lessons === 0) return ['No lessons here yet.'];
  const stride = Math.ceil(history.length / POINTS_SHOWN);
  return [
    [
      `${counted(lessons, 'lesson')}: ${active} in use, ${pending} of them not reviewed.`,
      `${offered} ever offered, ${read} ever read (${formatScore(shareRead)} of all).`,
      `${counted(refusals, 'proposal')} sent back for rebuilding something retired.`,
    ].join('\n'),
    table(
      history.filter((_, index) => (history.length - 1 - index) % stride === 0),
      [
        { title: 'when', cell: ({ at }) => when(at) },
        { title: 'in use', figure: true, cell: ({ size }) => size },
        {
          title: 'always-on characters added, mean',
          figure: true,
          cell: ({ alwaysOn }) => alwaysOn?.toFixed(0) ?? '–',
        },
      ],
    ),
  ];
}
