import { groupBy } from '../../collections.pure.ts';
import { formatPoints, formatScore, formatTokens } from '../../figures.pure.ts';
import type { ArmReport } from './arms.ts';
import { meanGap, type Pair, pairsOf } from './differences.ts';
import type { Plot, Point, Series } from './page.pure.ts';
import type { Report } from './report.ts';

const SCORE = { label: 'mean score', scale: 'score' } as const;

/** Those of the four kinds of plot that the study has the data for. An arm with a grade missing has no one score. */
export function plotsOf({ arms, outcomes, against }: Report): Plot[] {
  const byArm = groupBy(outcomes, ({ arm }) => arm);
  const seriesOf = (arm: ArmReport, points: Point[], name = arm.arm): Series => ({
    name,
    points,
    index: arms.indexOf(arm),
    isBase: arm.method === 'base',
  });
  const graded = arms.flatMap((arm) => (arm.mean === null || arm.ungraded ? [] : [{ arm, score: arm.mean }]));
  const compared = arms
    .filter(({ arm }) => arm !== against)
    .map((arm) => ({ arm, pairs: pairsOf(byArm.get(arm.arm) ?? [], byArm.get(against) ?? []) }));
  const gain = { label: `points over ${against}`, scale: 'points' } as const;

  const plots: Plot[] = [
    {
      title: 'Score against tokens',
      mark: 'dots',
      x: { label: 'tokens for each task', scale: 'tokens' },
      y: SCORE,
      series: graded.flatMap(({ arm, score }) => {
        const x = (arm.tokens ?? 0) / arm.requested;
        return x
          ? seriesOf(arm, [
              { x, y: score, title: `${arm.arm}: ${formatScore(score)}, ${formatTokens(x)} tokens` },
            ])
          : [];
      }),
    },
    {
      title: 'Score against k',
      mark: 'lines',
      x: { label: 'k', scale: 'count' },
      y: SCORE,
      series: differingInK(arms).map(([name, alike]) => {
        const points = alike.flatMap(({ arm, k, mean, ungraded }) =>
          mean === null || ungraded ? [] : { x: k, y: mean, title: `${arm}: ${formatScore(mean)}` },
        );
        return seriesOf(
          alike[0],
          points.sort((a, b) => a.x - b.x),
          name,
        );
      }),
    },
    {
      title: 'Gain along the stream',
      mark: 'lines',
      x: { label: 'place in its domain', scale: 'count' },
      y: gain,
      series: compared.map(({ arm, pairs }) => seriesOf(arm, alongTheStream(arm, pairs))),
    },
    ...compared.map(({ arm, pairs }): Plot => ({
      title: `${arm.arm}, task by task`,
      mark: 'bars',
      x: { label: 'tasks, worst first', scale: 'rank' },
      y: gain,
      series: [seriesOf(arm, taskByTask(pairs))],
    })),
  ];
  return plots.filter(({ series }) => series.flatMap(({ points }) => points).length > 1);
}

/** Arms that differ in k and in no other setting, by what they share. At k = 1 the two modes are one method. */
function differingInK(arms: readonly ArmReport[]): [string, [ArmReport, ...ArmReport[]]][] {
  const nameOf = ({ method, mode, ablate, library, reads }: ArmReport): string =>
    [
      method,
      mode === 'sequential' && mode,
      ...ablate.map((part) => `no ${part}`).sort(),
      library !== null && `library ${library}${reads === 'domain' ? '' : ` (${reads})`}`,
    ]
      .filter(Boolean)
      .join(', ');
  return Array.from(
    groupBy(
      arms.filter(({ k }) => k > 1),
      nameOf,
    ),
  ).flatMap(([name, alike]) => {
    const single = arms.find((arm) => arm.k === 1 && nameOf({ ...arm, mode: alike[0].mode }) === name);
    if (single) alike.push(single);
    return new Set(alike.map(({ k }) => k)).size > 1 ? [[name, alike]] : [];
  });
}

function alongTheStream({ arm }: ArmReport, pairs: readonly Pair[]): Point[] {
  return Array.from(
    groupBy(pairs, ({ ours }) => ours.position),
    ([x, alike]) => ({
      x,
      y: meanGap(alike),
      title: `${arm}, task ${x}: ${formatPoints(meanGap(alike))}`,
    }),
  ).sort((a, b) => a.x - b.x);
}

function taskByTask(pairs: readonly Pair[]): Point[] {
  return Array.from(
    groupBy(pairs, ({ ours }) => ours.task),
    ([task, seeds]) => {
      const { ours, theirs } = seeds.reduce((worst, pair) => (pair.gap < worst.gap ? pair : worst));
      const lanes = [...new Set([theirs.rollout, ours.rollout])].filter((id) => id !== null);
      return { y: meanGap(seeds), title: `${task}: ${formatPoints(meanGap(seeds))}`, lanes };
    },
  )
    .sort((a, b) => a.y - b.y)
    .map((point, index) => ({ ...point, x: index + 1 }));
}
