import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stockHarness } from '../../src/engine/harness/folder.ts';
import { SURFACES } from '../../src/engine/harness/surface.pure.ts';
import { autotrigger } from '../../src/engine/harness/triggers.pure.ts';
import { validate } from '../../src/engine/harness/validate.pure.ts';
import { editLesson } from '../../src/engine/library/curate.ts';
import { withEdits } from '../../src/engine/method/one-shot/edits.ts';
import { readTextTree } from '../../src/engine/store/trees.ts';
import { add, emptyStore } from '../library/support.ts';
import { type Asked, call, ranStudy, type StudyOptions, tasks, write } from '../support/study.ts';

const json = (answer: object) => ({ text: JSON.stringify(answer) });
const SKILL = {
  name: 'Check Twice',
  when: 'Before you write: "any" answer',
  steps: ['1. Read the task again.'],
};
const RULE = 'Write plain text.';
const LESSON = {
  evidence: 'inv1 checked.',
  cue: 'An answer is due',
  lesson: 'Add the checking skill',
  confidence: 'low',
};

const oneShot = (options: StudyOptions) =>
  ranStudy({ ...options, provider: { stages: 'one-shot', ...options.provider } });
const solver = ({ system }: Asked) =>
  system.includes('check-twice')
    ? [call('skill', { name: 'check-twice' }), write('output/answer.txt', 'right')]
    : [write('output/answer.txt', 'wrong')];

test('each stage is one question, and leaves what an agent would', async () => {
  const { model, view, store } = await oneShot({
    files: tasks('d/t1', 'd/t2'),
    spec: { k: 2 },
    plays: {
      solver,
      invariant: ({ prompt }) => {
        const lesson = /^# Lesson (\w+)$/m.exec(prompt)?.[1];
        return json({ observation: 'No check.', ...(lesson ? { take: [lesson] } : { skills: [SKILL] }) });
      },
      domain: [
        {
          text: `Here it is:\n\`\`\`json\n${JSON.stringify({ observation: 'Layout.', rules: [RULE] })}\n\`\`\``,
        },
      ],
      compose: [json({ observation: 'Both help.', take: ['inv1', 'dom1', 'dom2'] })],
      select: [json({ why: 'It is whole.', id: 'B' })],
      reflect: [json({ ...LESSON, carries_over: true })],
    },
  });

  for (const task of view().tasks) {
    expect(task.stages.map(({ outcome }) => outcome)).toEqual(Array(6).fill('edited'));
    expect(task.adoptedBy).toBe('selector');
  }
  const composed = store.all<{ output: string }>("SELECT output FROM jobs WHERE kind = 'compose'");
  for (const harness of composed.map(({ output }) => readTextTree(store, output))) {
    expect(harness.get('skills/check-twice/SKILL.md')).toMatch(/---\n\n1\. Read the task again\.\n$/);
    expect(harness.get('guardrails.md')!.split(RULE)).toHaveLength(2);
  }
  expect(model.of('solver').some(({ last }) => last === '1. Read the task again.')).toBe(true);
  expect(store.one<{ n: number }>('SELECT count(*) AS n FROM lessons').n).toBe(2);

  const stages = model.requests.filter(({ part }) => part !== 'solver');
  expect(stages).toHaveLength(2 * 8);
  for (const { tools, body } of stages) {
    expect(tools).toEqual([]);
    expect(JSON.parse(body).response_format.json_schema.schema.type).toBe('object');
  }
});

test('siblings differ only in their last words, and evidence is cut to the context while the task is not', async () => {
  const task = `Do this. ${'Mind the details. '.repeat(100)}`.trim();
  const { model } = await oneShot({
    files: { 'tasks/d/t1/task.md': task },
    provider: { context: 4096 },
    plays: { solver: [call('bash', { command: 'seq 1 9000 > output/n.txt' })] },
  });
  const [[invariant], [domain]] = [model.of('invariant'), model.of('domain')];
  const shared = ({ system, prompt }: Asked) => system + prompt.slice(0, prompt.indexOf('Your stage:'));
  expect(shared(invariant)).toBe(shared(domain));
  expect(invariant.prompt).toContain(task);
  expect(invariant.prompt).toMatch(/# Delivered by run base1[^#]*# n\.txt[^#]*characters clipped/);
  expect(invariant.prompt.length).toBeLessThan(4096 * 3);
});

test('a bad answer is sent back once, and a study of fallbacks says so first', async () => {
  const script = { name: 'broken', purpose: 'Breaks.', python: 'def (' };
  const { model, view, report } = await oneShot({
    plays: {
      invariant: ({ retry }) =>
        json({ observation: 'Hm.', ...(retry ? { skills: [SKILL] } : { scripts: [script] }) }),
      domain: [json({ observation: '…', rules: ['…'] })],
      compose: [{ ...json({ observation: 'Hm.' }), finish: 'length' }],
    },
  });
  expect(model.of('invariant')[1].prompt).toMatch(/# Second attempt[^]*scripts\/broken\.py/);
  expect(
    Object.fromEntries(view().tasks[0].stages.map(({ label, outcome, error }) => [label, error ?? outcome])),
  ).toEqual({
    inv1: 'edited',
    dom1: expect.stringContaining('must be a sentence'),
    agg1: expect.stringContaining('cut off'),
  });
  expect(report().warnings[0]).toMatch(/^2 of 3 editing stages fell back/);
});

test('a script is run on the inputs before it is accepted', async () => {
  const script = (column: string) => ({
    name: 'total',
    purpose: 'Adds the amounts up.',
    python: `import csv\nprint(sum(int(row["${column}"]) for row in csv.DictReader(open("inputs/a.csv"))))`,
  });
  const { model, view } = await oneShot({
    files: { ...tasks('d/t1'), 'tasks/d/t1/inputs/a.csv': 'amount\n1\n' },
    plays: {
      invariant: ({ retry }) => json({ observation: 'Hm.', scripts: [script(retry ? 'amount' : 'sum')] }),
    },
  });
  expect(model.of('invariant')[1].prompt).toMatch(
    /scripts\/total\.py: Run on the task's inputs[^]*KeyError: 'sum'/,
  );
  expect(view().tasks[0].stages[0]).toMatchObject({ label: 'inv1', outcome: 'edited' });
});

test('a lesson that copies the question is sent back', async () => {
  const { model, store } = await oneShot({
    spec: { arms: ['reasoning-bank'] },
    plays: {
      reflect: ({ prompt, retry }) =>
        json({ ...LESSON, carries_over: true, ...(!retry && { cue: /`cue`: (.*)/.exec(prompt)![1] }) }),
    },
  });
  expect(model.of('reflect')[1].prompt).toContain('repeats the words of the question');
  expect(store.one<{ n: number }>('SELECT count(*) AS n FROM lessons').n).toBe(1);
});

test.each(Object.values(SURFACES))(
  'whatever a skill is called, it is valid on $title and can be removed again',
  async (surface) => {
    const base = await stockHarness(surface);
    const none = { remove: [], take: [], skills: [], scripts: [], rules: [] };
    const odd = fc.string({
      unit: fc.constantFrom('a', 'B', ' ', '\n', '"', ':', '#', '../', '---', 'é', '\\'),
    });
    fc.assert(
      fc.property(odd, odd, (name, when) => {
        const skills = [{ name: `zq${name}`, when: `When ${when}`, steps: [`Do ${when}`] }];
        const added = autotrigger(surface, withEdits(surface, base, { ...none, skills }, []));
        expect(validate(surface, added)).toEqual([]);
        const root = [...added.keys()].find((path) => path.endsWith('/SKILL.md'))!.replace('/SKILL.md', '');
        expect([...withEdits(surface, added, { ...none, remove: [root] }, []).values()].join()).not.toContain(
          'zq',
        );
      }),
    );
  },
);

test("an arm with a reflector's prompt of its own gets its one-shot form", async () => {
  const { model, store } = await oneShot({
    spec: { arms: ['reasoning-bank'] },
    plays: { reflect: [json({ ...LESSON, carries_over: true })] },
  });
  expect(model.of('reflect')[0].prompt).toContain('distil one strategy');
  expect(store.one<{ n: number }>('SELECT count(*) AS n FROM lessons').n).toBe(1);
});

test("of a large library, an editor is shown the most relevant lessons, with their curator's cautions", async () => {
  const store = emptyStore();
  for (let i = 0; i < 12; i++) add(store, `other${i}`, { domain: 'd' });
  add(store, 'apt', { domain: 'd', cue: 'A ledger has to be reconciled.' });
  editLesson(store, 'apt', { distrust: 'It has no totals row.', reason: 'Too broad.' });
  const { model } = await oneShot({
    files: { 'tasks/d/t1/task.md': 'Reconcile the ledger.' },
    spec: { library: 'shelf' },
    data: store.dir,
  });
  const { prompt } = model.of('invariant')[0];
  expect(prompt.match(/^# Lesson \w+$/gm)).toHaveLength(8);
  expect(prompt).toContain('When: A ledger has to be reconciled.\nDistrust when: It has no totals row.');
});
