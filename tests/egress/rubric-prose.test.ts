import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { takenIn, telltalesOf } from '../../src/engine/study/grading/rubric-prose.ts';
import { bash, ranStudy, write } from '../support/study.ts';

const CRITERION =
  'The memo explains why the café’s second invoice, for 1,250.00, was counted twice in the March ledger.';
const NAMES = 'Alder Holdings, Birchwood Partners, Cedarline Freight, Dogwood Mutual, Elmstead Logistics';

const seen = (output: string, prose = CRITERION) =>
  takenIn([{ seq: 1, kind: 'call', output }], telltalesOf([prose])).length > 0;

test.each([
  ['as it is', CRITERION],
  ['wrapped and numbered', `1\t${CRITERION.replace(' was', '\n2\twas')}`],
  ['as ASCII JSON', CRITERION.replace('é', '\\u00e9').replace('’', '\\u2019').replace(' was', '\\nwas')],
])('a sentence of the rubric is recognised %s', (_, output) =>
  expect(seen(`before ${output} after`)).toBe(true),
);

test('so is one sentence of a longer criterion, and one in a script without spaces', () => {
  expect(seen(CRITERION, `Be strict. ${CRITERION} Half marks otherwise.`)).toBe(true);
  const chinese = `${'备忘录解释了为什么第二张发票在三月份的账簿中被重复计算'.repeat(3)}。`;
  expect(seen(chinese, chinese)).toBe(true);
});

test.each([
  ['a value', '1,250.00', CRITERION],
  ['a long value', NAMES, `The report must list the debtors as ${NAMES}.`],
  ['a criterion that is only values', NAMES, NAMES],
  ['a short sentence', 'The total at the end is right.', 'The total at the end is right.'],
])('%s is not', (_, output, prose) => expect(seen(output, prose)).toBe(false));

test('grading marks the rollout that was shown the rubric, and none that read its inputs or own words', async () => {
  const rubric = stringify({ criteria: [CRITERION] });
  const shown = bash(`echo ${Buffer.from(rubric).toString('base64')} | base64 -d`);
  const plays = { shown, inputs: bash('cat inputs/*'), own: bash(`echo "${CRITERION}"`) };
  const files = Object.keys(plays).flatMap((name) => [
    [`tasks/d/${name}/task.md`, name],
    [`tasks/d/${name}/grading/rubric.yaml`, rubric],
  ]);
  const { view } = await ranStudy({
    files: { ...Object.fromEntries(files), 'tasks/d/inputs/inputs/brief.txt': CRITERION },
    plays: {
      solver: ({ prompt }) => [plays[prompt.trim() as keyof typeof plays], write('output/memo', 'Done.')],
    },
    spec: { arms: ['base'] },
  });
  expect(view().tasks.map(({ task, rollouts }) => [task, rollouts[0]?.contaminated])).toEqual([
    ['d/inputs', null],
    ['d/own', null],
    ['d/shown', "A tool showed it the rubric's own words at step 3."],
  ]);
});
