import ExcelJS from 'exceljs';
import { describe, expect, test } from 'vitest';
import { nameOf } from '../../src/engine/jobs/graph.pure.ts';
import { graphOf } from '../../src/engine/method/methods.ts';
import { blindIds } from '../../src/engine/method/select.ts';
import { listTree, readTextTree } from '../../src/engine/store/trees.ts';
import { ledgerOf } from '../../src/engine/study/ledger.ts';
import { type Asked, bash, call, CHECK, ranStudy, tasks, write } from '../support/study.ts';

const addRule = (rule: string) => bash(`echo '${rule}' >> context/harness/guardrails.md`);
const labels = (jobs: { label: string }[]) => jobs.map(({ label }) => label).join(' ');
const graded = { ...tasks('d/t1'), 'tasks/d/t1/grading/check.py': CHECK };

type Ran = Awaited<ReturnType<typeof ranStudy>>;

function evidenceOf({ store }: Ran, label: string, kind = '%') {
  const { evidence } = store.one<{ evidence: string }>(
    "SELECT evidence FROM jobs WHERE label = ? AND kind != 'rollout' AND kind LIKE ?",
    label,
    kind,
  );
  return { paths: listTree(store, evidence).map(({ path }) => path), files: readTextTree(store, evidence) };
}

const poolOf = (ran: Ran, label: string) =>
  evidenceOf(ran, label).paths.flatMap((path) => /^decisions\/(.+)\.md$/.exec(path)?.[1] ?? []);

describe('the ledger', () => {
  test('holds 4k rollouts and 3k stages in parallel mode, with every token that the server counted', async () => {
    const ran = await ranStudy({
      spec: { k: 2, arms: ['base', 'harness2'] },
      provider: { price: { input: 2, output: 2 } },
      files: graded,
      plays: {
        solver: ({ system }) => [
          write('output/answer.txt', system.includes('Say right') ? 'right' : 'wrong'),
        ],
        domain: [addRule('Say right.')],
        compose: [bash('cp context/pool/dom1/harness/guardrails.md context/harness/')],
      },
    });
    const view = ran.view();
    const [base, task] = view.tasks;

    expect(labels(task.rollouts)).toBe('base1 base2 inv1 dom1 inv2 dom2 agg1 agg2');
    expect(task.stages.map(({ outcome }) => outcome).join(' ')).toBe('kept edited kept edited edited edited');
    expect(task.rollouts.map(({ score }) => score)).toEqual([0, 0, 0, 1, 0, 1, 1, 1]);
    expect(task).toMatchObject({ adoptedBy: 'selector', adopted: task.selection!.candidates.A, score: 1 });

    expect(base.rollouts[0].id).toBe(task.rollouts[0].id);
    expect(ran.model.of('solver').filter(({ turn }) => turn === 0)).toHaveLength(8);
    expect(ran.store.one('SELECT count(*) AS n FROM calls')).toEqual({ n: ran.model.requests.length });
    const jobs = [...task.rollouts, ...task.stages, task.selection!, task.reflection!];
    expect(jobs.every(({ tokens, seconds }) => tokens > 0 && seconds > 0)).toBe(true);
    expect(view.tokens).toBe(jobs.reduce((sum, { tokens }) => sum + tokens, 0));
    expect(view.usd).toBeCloseTo((view.tokens * 2) / 1e6);

    expect(poolOf(ran, 'inv1')).toEqual([]);
    expect(poolOf(ran, 'agg2')).toEqual(['dom1', 'dom2', 'inv1', 'inv2']);
    expect(evidenceOf(ran, 'agg1').files.get('pool/dom1/harness.diff')).toContain('+Say right.');
    expect(evidenceOf(ran, 'select').paths).toEqual(['candidates/A.md', 'candidates/B.md', 'task.md']);
    expect(ran.model.of('select')[0].body).not.toMatch(/agg\d/);
    expect(evidenceOf(ran, 'reflect').files.get('pool/agg1/harness.diff')).toContain('+Say right.');

    const planned = graphOf(ran.study().manifest.arms[1]).map(nameOf);
    expect(ledgerOf(ran.store, ran.id).get(task.run)!.map(nameOf).sort()).toEqual(planned.sort());
  });

  test('in sequential mode, each round edits the last composition and sees all before it', async () => {
    const ran = await ranStudy({
      spec: { k: 2, mode: 'sequential' },
      plays: { compose: ({ prompt }) => [addRule(/round \d/.exec(prompt)![0])] },
    });
    const [task] = ran.view().tasks;

    expect(labels(task.rollouts)).toBe('base1 base2 inv1 dom1 c1 inv2 dom2 c2');
    expect(poolOf(ran, 'c1')).toEqual(['dom1', 'inv1']);
    expect(poolOf(ran, 'inv2')).toEqual(['c1', 'dom1', 'inv1']);
    expect(poolOf(ran, 'c2')).toEqual(['c1', 'dom1', 'dom2', 'inv1', 'inv2']);
    expect(readTextTree(ran.store, task.rollouts.at(-1)!.harness!).get('guardrails.md')).toMatch(
      /round 1\nround 2\n$/,
    );
    expect(Object.values(task.selection!.candidates).sort()).toEqual(['c1', 'c2']);

    const planned = graphOf(ran.study().manifest.arms[0]).map(nameOf);
    expect(ledgerOf(ran.store, ran.id).get(task.run)!.map(nameOf).sort()).toEqual(planned.sort());
  });
});

describe('an editing stage', () => {
  const BROKEN_SKILL = write(
    'context/harness/skills/tidy/SKILL.md',
    '---\nname: other\ndescription: When\n---\nTidy.',
  );

  test('is sent back once: to its own tree if invalid, to the original if misshapen; then it falls back', async () => {
    const ran = await ranStudy({
      plays: {
        invariant: ({ retry }) =>
          retry
            ? [call('edit', { path: 'context/harness/skills/tidy/SKILL.md', old: 'other', new: 'tidy' })]
            : [BROKEN_SKILL],
        domain: ({ retry }) =>
          retry ? [bash('ls context/harness')] : [write('context/harness/notes.txt', 'stray')],
        compose: [write('context/harness/scripts/bad.py', 'def broken(:\n')],
      },
    });
    const [task] = ran.view().tasks;
    const [inv, dom, agg] = task.stages;

    expect(inv).toMatchObject({ outcome: 'edited', attempts: 2 });
    expect(ran.model.of('invariant').at(-1)!.prompt).toContain('skills/tidy/SKILL.md:2:');
    expect(ran.model.of('solver').some(({ system }) => /When.*tidy/i.test(system))).toBe(true);
    expect(dom).toMatchObject({ outcome: 'kept', attempts: 2 });
    expect(ran.model.of('domain').at(-1)!.last).not.toContain('notes.txt');
    expect(agg).toMatchObject({
      outcome: 'fell-back',
      attempts: 2,
      error: expect.stringContaining('scripts/bad.py:1'),
    });

    expect(task.rollouts.at(-1)!.harness).toBe(task.harness);
    expect(task).toMatchObject({ adopted: 'agg1', adoptedBy: 'only', selection: null });
    expect(ran.report().warnings).toContain('1 of 3 editing stages fell back.');
  });

  test('may not touch a pinned component', async () => {
    const ran = await ranStudy({
      spec: { pinned: ['guardrails.md'] },
      plays: { invariant: [addRule('Mine.')], domain: [write('context/harness/LongTermMEMORY.md', 'Mine.')] },
    });
    const [inv, dom] = ran.view().tasks[0].stages;
    expect(inv).toMatchObject({ outcome: 'fell-back', error: expect.stringContaining('pinned') });
    expect(dom.outcome).toBe('edited');
  });

  test("that keeps the task's values is flagged, and its lesson stays out of the library", async () => {
    const ran = await ranStudy({
      files: { ...tasks('d/t1'), 'tasks/d/t1/inputs/ledger.csv': 'item,amount\nrent,"48,213.77"\n' },
      plays: {
        compose: [write('context/harness/LongTermMEMORY.md', 'Be careful.\nThe total is 48213.77.\n')],
        reflect: [
          call('record_lesson', { cue: 'Ledgers', lesson: 'Remember', evidence: 'agg1', confidence: 'low' }),
        ],
      },
    });
    const [task] = ran.view().tasks;
    expect(ran.model.of('compose').at(-1)!.prompt).toContain('LongTermMEMORY.md:2:');
    expect(task.stages[2]).toMatchObject({
      outcome: 'edited',
      attempts: 2,
      flagged: [expect.stringContaining(':2:')],
    });
    expect(task.reflection).toMatchObject({ outcome: 'withheld', lesson: null });
    expect(ran.store.all('SELECT * FROM lessons')).toEqual([]);
  });

  test('gets a contrast brief of what the base rollouts did', async () => {
    let started = 0;
    const solver = ({ turn, body }: Asked) => {
      const first = turn === 0 ? started++ === 0 : body.includes('missing.txt');
      return first
        ? [bash('cat missing.txt'), bash('cat missing.txt'), write('output/answer.txt', 'one')]
        : [
            call('read', { path: 'inputs/a.csv' }),
            write('output/answer.txt', 'two'),
            bash('cat output/answer.txt'),
          ];
    };
    const ran = await ranStudy({
      spec: { k: 2, sandbox: { type: 'embedded', concurrency: 1 }, limits: { turns: 4 } },
      files: { ...tasks('d/t1'), 'tasks/d/t1/inputs/a.csv': 'a' },
      plays: { solver },
    });
    const [first, second] = ran.model
      .of('invariant')[0]
      .prompt.split(/^base\d: /m)
      .slice(1);

    expect(first).toMatch(/Error at step 3, bash "cat missing.txt"/);
    expect(first).toContain('Repeated bash "cat missing.txt" at steps 3, 4.');
    expect(first).toContain('Inputs that were never opened: inputs/a.csv.');
    expect(first).toContain('Outputs not read again after their last change: answer.txt.');
    expect(second).toContain('First departs from base1 after 0 calls: it ran read "inputs/a.csv"');
    expect(second).toContain('answer.txt differs from line 1: "two" against "one" in base1.');
    expect(second).not.toMatch(/never opened|not read again/);
  });

  test('is told which files a wildcard opened, and which it did not', async () => {
    const { model } = await ranStudy({
      files: { ...tasks('d/t1'), 'tasks/d/t1/inputs/a.csv': 'a', 'tasks/d/t1/inputs/terms.txt': 't' },
      plays: { solver: [bash('cat inputs/*.csv'), write('output/answer.txt', 'one'), bash('cat output/*')] },
    });
    const [{ prompt }] = model.of('invariant');
    expect(prompt).toContain('Inputs that were never opened: inputs/terms.txt.');
    expect(prompt).not.toContain('not read again');
  });

  test("sees the solver's set-up, all of its code, documents as text and as they are, and its own first attempt", async () => {
    const workbook = new ExcelJS.Workbook();
    workbook.addWorksheet('Stalls').addRow(['Marengo', 7]);
    const code = `${'# padding\n'.repeat(400)}echo the-last-line; cp inputs/book.xlsx output/`;
    const look = bash(
      'cat context/solver.md context/source_text/*; grep -c "ACTION.*the-last-line" context/rollouts/base1.md; ls context/deliverables/base1/raw',
    );
    const { model } = await ranStudy({
      spec: { limits: { turns: 7 } },
      files: {
        ...tasks('d/t1'),
        'tasks/d/t1/inputs/book.xlsx': new Uint8Array(await workbook.xlsx.writeBuffer()),
      },
      plays: { solver: [bash(code)], invariant: [look, write('context/harness/scripts/bad.py', 'def (')] },
    });
    const [{ prompt }, { last }] = model.of('invariant');
    expect(prompt).toMatch(/A run ends after 7 turns .* there is no pandas/);
    expect(last).toMatch(
      /- bash: Run a shell[^]*You carry out one task[^]*# Environment[^]*Marengo\t7\s*1\nbook\.xlsx$/,
    );
    expect(model.of('invariant').find(({ retry }) => retry)!.prompt).toContain('holds your first attempt');
  });

  test('reflects with the lessons of earlier tasks in view', async () => {
    const lesson = { cue: 'A sum is due', lesson: 'Carry the ones', evidence: 'Runs', confidence: 'low' };
    const { model } = await ranStudy({
      files: tasks('d/t1', 'd/t2'),
      plays: { reflect: [bash('cat context/library/INDEX.md'), call('record_lesson', lesson)] },
    });
    const seen = model.of('reflect').filter(({ turn }) => turn === 1);
    expect(seen.map(({ last }) => last.includes('cue: A sum is due'))).toEqual([false, true]);
  });
});

describe('selection', () => {
  test("shuffles as the reference release's published vector says, and goes on past Z", () => {
    const finals = ['agg1', 'agg2', 'agg3'].map((label) => ({ label }));
    expect(labels([...blindIds(finals, 'ledger-1|3|agg').values()])).toBe('agg3 agg1 agg2');
    const many = Array.from({ length: 28 }, (_, i) => ({ label: `agg${i}` }));
    expect([...blindIds(many, 'seed').keys()].slice(25)).toEqual(['Z', 'AA', 'AB']);
  });

  test('that fails twice adopts a base rollout, and keeps no lesson', async () => {
    const ran = await ranStudy({
      spec: { k: 2 },
      plays: { select: [call('choose', { id: 'Q', why: 'No such.' })] },
    });
    const [task] = ran.view().tasks;
    expect(task).toMatchObject({ status: 'done', adopted: 'base1', adoptedBy: 'fallback', reflection: null });
    expect(task.selection).toMatchObject({ chosen: null, attempts: 2 });
    expect(ran.report().arms[0].fallbacks).toBe(1);
  });

  test('adopts a base rollout when no final delivers anything but blanks', async () => {
    const ran = await ranStudy({
      files: graded,
      plays: {
        solver: ({ system }) => [write('output/answer.txt', system.includes('Give up') ? ' \n' : 'right')],
        compose: [addRule('Give up.')],
      },
    });
    expect(ran.view().tasks[0]).toMatchObject({ adopted: 'base1', adoptedBy: 'fallback', score: 1 });
  });
});

test('a task whose every base rollout fails scores 0 in each arm, and no stage runs', async () => {
  const ran = await ranStudy({
    spec: { arms: ['base', 'harness2'] },
    files: graded,
    plays: { solver: () => ({ status: 400, error: 'content_filter' }) },
  });
  expect(ran.view()).toMatchObject({
    status: 'partial',
    tasks: [
      { status: 'failed', score: 0, rollouts: [{ status: 'failed' }] },
      { status: 'failed', score: 0, stages: [] },
    ],
  });
});

test('deliverables with long or similar paths each reach a stage', async () => {
  const paths = [`${'報告'.repeat(25)}/${'表紙'.repeat(25)}.md`, 'a/b.md', 'a__b.md'];
  const { model, view } = await ranStudy({
    plays: {
      solver: paths.map((path, index) => write(`output/${path}`, `text ${index};`)),
      invariant: [bash('cat context/deliverables/base1/*.txt')],
    },
  });
  expect(view().status).toBe('done');
  const seen = model.of('invariant').at(-1)?.last;
  for (const index of paths.keys()) expect(seen).toContain(`text ${index};`);
});
