import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { REPORT_FORMATS } from '../../src/engine/study/report/formats.ts';
import { plotsOf } from '../../src/engine/study/report/plots.ts';
import { reportOf } from '../../src/engine/study/report/report.ts';
import { reviewOutcome } from '../../src/engine/study/reviews.ts';
import { type Asked, bash, call, ranStudy, tasks, write } from '../support/study.ts';

/** The score is the number delivered, out of 4. */
const CHECK = 'print(\'{"passed": %s, "total": 4}\' % open("output/n").read())';
const graded = (...ids: string[]) => ({
  ...tasks(...ids),
  ...Object.fromEntries(ids.map((id) => [`tasks/${id}/grading/check.py`, CHECK])),
});

/** Earns a point for each PLUS in its harness, and starts from 1 in domain a and 0 in domain b. */
const solver = ({ system, prompt }: Asked) => [
  write('output/n', String(system.split('PLUS').length - 1 + Number(prompt.includes('a/')))),
];
const add = (text: string) => [bash(`echo ${text} >> context/harness/guardrails.md`)];

test('six arms over three seeds give the table worked out from what the scripted model does', async () => {
  const ran = await ranStudy({
    files: {
      ...graded('a/1', 'a/2', 'b/1', 'b/train'),
      'split.json': JSON.stringify({ train: ['b/train'], test: ['a/1', 'a/2', 'b/1'] }),
    },
    spec: {
      seeds: [1, 2, 3],
      select: { split: 'test', splitFile: 'split.json' },
      arms: [
        'base',
        'harness2',
        { method: 'best-of-k', k: 2 },
        'harness-scaling',
        'reasoning-bank',
        'meta-harness',
      ],
    },
    plays: {
      solver,
      compose: add('PLUS PLUS PLUS'),
      revision: add('PLUS'),
      search: add('PLUS PLUS'),
      reflect: [call('record_lesson', { cue: 'Any', lesson: 'PLUS', evidence: 'A run', confidence: 'low' })],
    },
  });
  const { arms, differences, budget } = reportOf(ran.store, ran.study(), {
    tokens: ran.report().arms[0].tokens,
  });

  // Base earns 1, 1 and 0 of 4. The other arms add 3, 0, 1 and 2; the bank adds 1, to the second task of a only.
  const points = {
    base: 2,
    harness2: 11,
    'best-of-k': 2,
    'harness-scaling': 5,
    'reasoning-bank': 3,
    'meta-harness': 8,
  };
  expect(arms.map(({ arm }) => arm)).toEqual(Object.keys(points));
  for (const arm of arms) {
    const mean = expect.closeTo(points[arm.arm] / 12);
    expect(arm).toMatchObject({
      requested: 9,
      completed: 9,
      delivered: 9,
      graded: 9,
      mean,
      streamMean: mean,
    });
    expect(arm).toMatchObject({ streamSd: expect.closeTo(0), turns: 2, toolCalls: 1, toolErrorRate: 0 });
    expect(Object.values(arm.roles).reduce((sum, { tokens }) => sum + tokens, 0)).toBe(arm.tokens);
  }
  expect(arms[1]).toMatchObject({ macro: (1 + 0.75) / 2, allPass: expect.closeTo(2 / 3) });
  expect(differences.map(({ n, mean }) => [n, mean])).toEqual(
    [9, 0, 3, 1, 6].map((gain) => [3, expect.closeTo(gain / 12)]),
  );
  expect(differences[0]).toMatchObject({ wins: 3, losses: 0, clear: false });
  expect(differences[0].low).toBeLessThan(0);
  // Only best-of-k, and the bank's first tasks, ran the base's own harness. A trained one is not that.
  expect(differences.map(({ noise }) => noise.n)).toEqual([0, expect.any(Number), 0, 6, 0]);
  expect(budget!.arms[0]).toEqual({ arm: 'base', tasks: 9, score: expect.closeTo(2 / 12) });
  expect(budget!.arms[1].tasks).toBeLessThan(2);
}, 300_000);

test('score against k joins only arms that differ in nothing else', () => {
  const arm = (name: string, k: number, more = {}) => ({
    ...{ arm: name, method: 'harness2', k, mode: 'parallel', ablate: [], library: null, mean: 0.5, ...more },
  });
  const arms = [
    arm('one', 1),
    arm('wide', 3),
    arm('deep', 5, { mode: 'sequential' }),
    arm('bare', 3, { ablate: ['library'] }),
  ];
  const [{ series }] = plotsOf({ arms, outcomes: [], against: 'one' } as never);
  expect(series.map(({ name, points }) => [name, ...points.map(({ x }) => x)])).toEqual([
    ['harness2', 1, 3],
    ['harness2, sequential', 1, 5],
  ]);
});

test('noise, regret and reviews are reported, and names stay text in every format', async () => {
  const name = '=1+1 <b>|*x*';
  const draws = [1, 1, 0, 0, 0, 0, 2, 4];
  const ran = await ranStudy({
    files: graded('a/1'),
    provider: { concurrency: 1, price: { input: 1, output: 1 } },
    spec: { k: 2, arms: ['base', { name, ablate: ['library'] }] },
    plays: {
      solver: ({ turn }) => (turn ? [] : write('output/n', String(draws.shift()))),
      select: ({ turn, last }) =>
        turn
          ? call('choose', { id: /(\w)\.md/.exec(last)![1], why: 'Two.' })
          : bash('grep -lx 2 context/candidates/*'),
    },
  });
  reviewOutcome(ran.store, ran.view().tasks[1].run, 'accepted');
  const report = ran.report();

  expect(report.differences[0].noise).toEqual({ n: 1, mean: 0.25 });
  expect(report.arms[1]).toMatchObject({
    regret: { n: 1, mean: 0.5 },
    accepted: 1,
    usdPerAccepted: report.arms[1].usd,
  });

  const rows = Papa.parse<Record<string, string>>(REPORT_FORMATS.csv.write(report).trim(), {
    header: true,
  }).data;
  expect(rows[1]).toMatchObject({ arm: `'${name}`, score: '0.5', review: 'accepted', scripted: 'true' });
  expect(REPORT_FORMATS.markdown.write(report)).toContain('| =1+1 \\<b\\>\\|\\*x\\* | 1 |');
  const html = REPORT_FORMATS.html.write(report);
  expect(html).toMatch(/<svg[^]*come from sampling|come from sampling[^]*<svg/);
  expect(html).not.toMatch(/<b>|<script|https?:/);
});
