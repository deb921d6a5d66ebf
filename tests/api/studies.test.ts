import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/fetch';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Client } from '../../src/api/router.ts';
import { stopStudies, studyProgress } from '../../src/api/running.ts';
import { serve } from '../../src/api/server.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { reportOf } from '../../src/engine/study/report/report.ts';
import { findStudy } from '../../src/engine/study/studies.ts';
import { bash, call, CHECK, studyFolder, type StudyOptions, tasks, write } from '../support/study.ts';

async function workbench(options: StudyOptions = {}) {
  const folder = await studyFolder(options);
  const store = openStore(folder.data);
  const server = await serve(store, 0);
  onTestFinished(async () => {
    await server.close();
    await stopStudies(store);
    store.close();
  });
  const headers = { authorization: `Bearer ${server.token}` };
  const { studies }: Client = createORPCClient(new RPCLink({ url: `${server.origin}/rpc`, headers }));
  const draft = { text: readFileSync(folder.file, 'utf8'), path: folder.file };
  const ended = (id: string, status: string) =>
    vi.waitFor(() => expect(findStudy(store, id).status).toBe(status), 60_000);
  return { ...folder, store, studies, draft, ended };
}

test('a study is interrupted when the workbench ends, and resumes', async () => {
  let hold = true;
  const { studies, store, model, draft, ended } = await workbench({
    spec: { arms: ['base'] },
    plays: { solver: () => (hold ? new Promise(() => {}) : [write('output/answer.txt', 'right')]) },
  });
  const id = await studies.start(draft);
  await vi.waitFor(() => expect(model.requests).toHaveLength(1), 60_000);
  expect(studyProgress(store)).toMatchObject([{ id, status: 'running', owned: true, fraction: 0 }]);

  await stopStudies(store);
  expect(findStudy(store, id)).toMatchObject({
    status: 'interrupted',
    reason: expect.stringMatching(/closed/),
  });

  hold = false;
  await studies.resume({ id });
  await ended(id, 'done');
});

test('a mistake in the file is refused with its line, and leaves no study', async () => {
  const { studies, store, draft } = await workbench();
  await expect(studies.start({ ...draft, text: `kk: 2\n${draft.text}` })).rejects.toThrow(/yaml:1: "kk"/);
  expect(studyProgress(store)).toEqual([]);
});

test('studies that run at once stay within their provider’s concurrency', async () => {
  let [open, most] = [0, 0];
  let bothBegun = () => {};
  const begun = new Promise<void>((resolve) => (bothBegun = resolve));
  const { studies, store, draft, ended } = await workbench({
    spec: { arms: ['base'] },
    provider: { concurrency: 1 },
    plays: {
      async solver() {
        most = Math.max(most, ++open);
        await begun;
        open--;
        return { text: 'Done.' };
      },
    },
  });
  const ids = await Promise.all([studies.start(draft), studies.start(draft)]);
  // A call is written here once it has lasted a moment, whether it is queued or under way.
  await vi.waitFor(() => expect(store.all('SELECT 1 FROM call_activity')).toHaveLength(2), 60_000);
  bothBegun();
  for (const id of ids) await ended(id, 'done');
  expect(most).toBe(1);
});

test('the lists agree with the report, and the evidence with what a stage found', async () => {
  const lesson = { cue: 'Always', lesson: 'Be right.', evidence: 'It helped.', confidence: 'high' };
  const { studies, store, draft, model, ended } = await workbench({
    files: {
      ...tasks('d/t1', 'd/t2', 'e/ungraded'),
      'tasks/d/t1/grading/check.py': CHECK,
      'tasks/d/t2/grading/check.py': CHECK,
      'tasks/d/t2/inputs/in.bin': new Uint8Array([0, 1]),
    },
    spec: { arms: ['base', 'harness2'] },
    plays: {
      solver: ({ system }) => [write('output/answer.txt', system.includes('Be right') ? 'right' : 'wrong')],
      invariant: [bash('cd context && find . -type f')],
      compose: [write('context/harness/guardrails.md', 'Be right.')],
      reflect: [call('record_lesson', lesson)],
    },
  });
  const id = await studies.start(draft);
  await ended(id, 'done');

  const { arms } = reportOf(store, findStudy(store, id));
  expect(await studies.standings({ id })).toEqual(
    arms.map(({ arm, graded, mean }) => ({ arm, runs: 3, graded, ungraded: 1, mean })),
  );
  const stream = await studies.stream({ id, arm: 'harness2', seed: null });
  expect(stream.map(({ baseline, score }) => [baseline, score])).toEqual([
    [0, 1],
    [0, 1],
    [null, null],
  ]);

  const { jobs } = await studies.run({ id, run: stream[1]!.run });
  expect(jobs.filter(({ changed }) => changed.length)).toMatchObject([
    { label: 'agg1', changed: ['guardrails'] },
  ]);
  const job = jobs.find(({ label }) => label === 'inv1')!.entry!.id;
  const found = model.of('invariant').find(({ last }) => last.includes('./source/in.bin'))!.last;
  const shown = (await studies.evidence({ job })).map(({ path }) => `./${path}`);
  expect(shown.toSorted()).toEqual(found.trim().split('\n').sort());
  expect(await studies.evidenceText({ job, path: 'library/INDEX.md' })).toContain('Always');
  expect(await studies.evidenceText({ job, path: 'source/in.bin' })).toBeNull();

  const copy = await studies.drafts.of({ id });
  const jobsOf = async (file: typeof draft) => (await studies.drafts.preview(file)).plan?.jobs;
  expect(await jobsOf(copy)).toEqual({ ...(await jobsOf(draft)), rollouts: 12 });
  expect(copy.text).not.toContain('limits');
});

test('saving replaces no text that the page has not seen, and only YAML files open', async () => {
  const { studies, dir, draft } = await workbench();
  const edited = { ...draft, text: `${draft.text}k: 2\n` };
  expect((await studies.drafts.save({ ...edited, over: null })).conflict).toBe(draft.text);
  expect((await studies.drafts.save({ ...edited, over: 'older text' })).conflict).toBe(draft.text);
  expect(readFileSync(draft.path, 'utf8')).toBe(draft.text);
  expect((await studies.drafts.save({ ...edited, over: draft.text })).conflict).toBeNull();
  expect(await studies.drafts.open({ path: draft.path })).toEqual(edited);

  writeFileSync(join(dir, '.env'), 'KEY=secret');
  await expect(studies.drafts.open({ path: join(dir, '.env') })).rejects.toThrow('must end in .yaml');
  await expect(studies.drafts.open({ path: join(dir, 'none.yaml') })).rejects.toThrow('none.yaml');
});
