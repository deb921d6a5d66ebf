import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readText } from '../../src/engine/store/blobs.ts';
import { readTextTree } from '../../src/engine/store/trees.ts';
import { regrade } from '../../src/engine/study/grading/regrade.ts';
import { importPath } from '../../src/engine/study/import/import.ts';
import { deleteStudy } from '../../src/engine/study/ownership.ts';
import { createRerun } from '../../src/engine/study/replay/rerun.ts';
import { reportOf } from '../../src/engine/study/report/report.ts';
import { findRollout } from '../../src/engine/study/rollouts.ts';
import { reopenStudy } from '../../src/engine/study/run.ts';
import { findStudy, listStudies } from '../../src/engine/study/studies.ts';
import { pinnedTask } from '../../src/engine/study/task-runs.ts';
import { viewOf } from '../../src/engine/study/view.ts';
import { readSteps } from '../../src/engine/trajectory/steps.ts';
import { describeUnless } from '../support/needs.ts';
import { tempDir } from '../support/temp.ts';
import { CODEX_EXEC, OPENCODE_RUN } from './logs.ts';
import { tempStore } from './support.ts';

async function importedRun(path: string, store = tempStore()) {
  const result = await importPath(store, path);
  const study = findStudy(store, result.studies[0]!);
  return { ...result, store, study, view: viewOf(store, study), report: reportOf(store, study) };
}

const stages = (...labels: string[]) => labels.map((label) => ({ label, usd: 0.5, notes: `Made ${label}.` }));

function summary(more: object = {}) {
  return JSON.stringify({
    ...{
      task_id: 'd/t',
      domain: 'd',
      k: 1,
      seed: 3,
      status: 'ok',
      base: [{ label: 'base1', run_dir: '/x' }],
    },
    modes: { agg: { stages: stages('inv1', 'dom1', 'agg1') } },
    selections: { agg: { chosen_label: 'agg1', id_map: { A: 'agg1' }, trivial: true } },
    ...more,
  });
}

test('a whole run gives harnesses, trajectories, deliverables and grades', async () => {
  const [agg, seq] = ['lab/adapt/lab-oc-agg2-s3', 'lab/adapt/lab-oc-seq2-s3'];
  const modes = {
    agg: { ok: false, error: 'It broke.' },
    seq: { stages: stages('inv1', 'c1', 'inv2', 'c2') },
  };
  const selections = {
    agg: { chosen_label: 'agg1' },
    seq: { chosen_label: 'c2', why: 'Best.', dropped: ['c1 (empty)'] },
  };
  const dir = tempDir({
    [`${agg}/config.json`]: JSON.stringify({
      project: 'private-project',
      tasks: [
        ['d', 'd/later'],
        ['d', 'd/t'],
      ],
    }),
    [`${agg}/judged.json`]: JSON.stringify([
      { task_id: 'd/t', arm: 'seq', label: 'c2', n_passed: 1.5, n_criteria: 2 },
    ]),
    [`${agg}/d__t/summary.json`]: `\ufeff${summary({ k: 2, arms: modes, modes: undefined, selections })}`,
    [`${agg}/d__cut/summary.json`]: '{"task_id":',
    [`${seq}/d__t/harnesses/base/systemprompt.md`]: 'Base',
    [`${seq}/d__t/harnesses/base/skills/README.md`]: 'A placeholder',
    [`${seq}/d__t/harnesses/c1/systemprompt.md`]: 'First',
    [`${seq}/d__t/harnesses/c2/systemprompt.md`]: 'Second',
    [`${seq}/d__t/context/inv1/task.md`]: 'Do it.',
    [`${seq}/d__t/context/inv1/rollouts/base2.md`]:
      '[THINKING] Hm.\r\n[ACTION] shell: ls\r\n[OBSERVATION ERROR] no\r\nway\r\n[ACTION] read({"a":1})',
    'lab/results/oc/lab-oc-seq2-s3/d/t/c2/opencode_session.jsonl': OPENCODE_RUN,
    'lab/results/oc/lab-oc-seq2-s3/d/t/c2/output/memo.txt': 'Memo',
    'lab/results/oc/lab-oc-seq2-s3/d/t/c2/scores.json': '{}',
  });
  const { store, study, view, rollouts, warnings } = await importedRun(dir);

  expect(view).toMatchObject({ name: 'lab-oc-agg2-s3', status: 'partial', tokens: null, usd: null });
  expect(JSON.stringify(study)).not.toContain('private-project');
  expect(view.tasks).toMatchObject([
    { task: 'd/later', arm: 'parallel', status: 'waiting', tokens: null },
    { task: 'd/later', arm: 'sequential', status: 'waiting' },
    { task: 'd/t', status: 'failed', reason: 'It broke.', adopted: null },
    { task: 'd/t', status: 'done', seed: 3, adopted: 'c2', adoptedBy: 'selector', score: 0.75 },
  ]);
  expect(warnings).toEqual([
    expect.stringMatching(/d__cut.*not valid JSON/),
    expect.stringContaining('4 of 6 rollouts'),
  ]);
  expect(readText(store, pinnedTask(store, study.id, 'd/t').prompt)).toBe('Do it.');

  const run = view.tasks[3]!;
  expect(Object.fromEntries(run.rollouts.map(({ label, status }) => [label, status]))).toMatchObject({
    ...{ inv1: 'unknown', c1: 'empty', c2: 'delivered' },
  });
  const [copy, final] = rollouts.map((id) => findRollout(store, id));
  expect(readSteps(store, copy!.trajectory)).toMatchObject([
    { reasoning: 'Hm.', tool: 'shell', args: '{"command":"ls"}', output: 'no\nway', failed: true },
    { tool: 'read', args: '{"a":1}' },
  ]);
  expect(readTextTree(store, copy!.harness!).has('skills/README.md')).toBe(false);
  expect(final).toMatchObject({ format: 'reference', executor: 'opencode', totals: { calls: 3 } });
  expect(readTextTree(store, final!.deliverables!)).toEqual(new Map([['memo.txt', 'Memo']]));
  expect(run.rollouts.at(-1)).toMatchObject({ tokens: 260, usd: 0.5 });
  const stage = findRollout(store, run.stages.at(-1)!.id);
  const prompts = [stage.harness, stage.deliverables].map((tree) =>
    readTextTree(store, tree!).get('systemprompt.md'),
  );
  expect(prompts).toEqual(['First', 'Second']);

  // From further down, the rest of the run is out of reach.
  for (const part of [agg, `${agg}/d__t`, `${agg}/d__t/summary.json`]) {
    expect((await importedRun(join(dir, part))).rollouts).toEqual([]);
  }
});

test.each([
  [
    'jb-cx-agg1',
    'adapt',
    'dataset/d/t/model_traj/jb-cx-agg1__d__t__agg1/t_attempt1_20270101_000000.jsonl',
    'dataset/d/t/model_output/jb-cx-agg1__d__t__agg1/',
    'a.txt',
  ],
  [
    'wb-code-cx-agg1',
    'adapt',
    'rollouts/wb-code-cx-agg1__d__t__agg1/2027/t__x/agent/codex-output.jsonl',
    'rollouts/wb-code-cx-agg1__d__t__agg1/2027/t__x/verifier/',
    'agent.patch',
  ],
  [
    'demo-oc-agg1',
    'runs',
    'executions/demo-oc-agg1/d/t/agg1/trajectory.md',
    'executions/demo-oc-agg1/d/t/agg1/',
    'answer.txt',
  ],
])('the rollouts of %s are found', async (name, level, log, outputs, file) => {
  const { store, rollouts } = await importedRun(
    tempDir({
      [`${level}/${name}/d__t/summary.json`]: summary(),
      [log]: log.endsWith('.md') ? '[ASSISTANT] Done.' : CODEX_EXEC,
      [outputs + file]: 'Made',
    }),
  );
  const header = findRollout(store, rollouts[0]!);
  expect(header).toMatchObject({ label: 'agg1', status: 'delivered', scripted: level === 'runs' });
  expect([...readTextTree(store, header.deliverables!).keys()]).toEqual([file]);
  expect(readSteps(store, header.trajectory).at(-1)?.text).toBe('Done.');
});

test('an imported study is read-only, is imported once, and can be deleted', async () => {
  const dir = tempDir({ 'lab-oc-agg1/d__t/summary.json': summary() });
  const { store, study, studies } = await importedRun(dir);
  expect(() => reopenStudy(store, study)).toThrow('read-only and cannot be resumed');
  await expect(regrade(store, study, new AbortController().signal)).rejects.toThrow('cannot be graded');
  await expect(createRerun(store, study, () => undefined)).rejects.toThrow('cannot be run again');

  expect((await importedRun(dir, store)).studies).toEqual(studies);
  expect(listStudies(store)).toHaveLength(1);
  deleteStudy(store, study.id);
  expect(store.all('SELECT hash FROM blobs')).toEqual([]);
});

const RUNS = resolve('../shared/data/reference-runs');

describeUnless(existsSync(RUNS) ? undefined : `There is no ${RUNS}.`, 'published runs', () => {
  test('one with a real model, and its library', async () => {
    const { view, report, rollouts, lessons, store } = await importedRun(join(RUNS, 'bench'));
    expect(view.tasks).toMatchObject([{ task: 'data-e', status: 'done', adopted: 'agg1', score: null }]);
    expect([rollouts.length, lessons.length]).toEqual([3, 2]);
    expect(lessons).toContain(view.tasks[0]!.reflection!.lesson);
    expect(report.arms).toMatchObject([{ graded: 0, mean: null, tokens: null, usd: null, seconds: null }]);
    const [{ stages, roles }] = report.arms as [(typeof report.arms)[0]];
    expect(stages).toEqual({ edited: 3, kept: 0, fellBack: 0 });
    expect(roles.improver.usd).toBeCloseTo(0.454729, 6);
    expect(roles.selector.usd).toBeCloseTo(0.1123608, 7);
    expect(readSteps(store, findRollout(store, rollouts[0]!).trajectory)).toMatchObject([
      { tool: 'list_files', args: '{"path": "."}' },
      { tool: 'run_command', output: expect.stringContaining('net_usd=18691.64') },
      { kind: 'message' },
    ]);
  });

  test('one in both modes, with grades', async () => {
    const { view, report, lessons } = await importedRun(join(RUNS, 'workbench'));
    expect(report.arms).toMatchObject([
      { arm: 'base', requested: 3, completed: 2, graded: 2, mean: 0.25 },
      { arm: 'parallel', requested: 3, completed: 2, graded: 2, mean: 1, stages: { edited: 5, fellBack: 1 } },
      {
        arm: 'sequential',
        requested: 3,
        completed: 2,
        graded: 1,
        mean: 1,
        stages: { edited: 6 },
        toolCalls: null,
      },
    ]);
    const paid = view.tasks.flatMap(({ stages, selections }) => [...stages, ...selections]);
    expect([paid.length, lessons.length]).toEqual([16, 4]);
    expect(paid.reduce((total, { usd }) => total + usd!, 0)).toBeCloseTo(0.1865, 6);
    expect(report.warnings.join('\n')).toContain('judge transport error');
  });
});
