import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/fetch';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Client } from '../../src/api/router.ts';
import { stopStudies, studyProgress } from '../../src/api/running.ts';
import { serve } from '../../src/api/server.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { findStudy } from '../../src/engine/study/studies.ts';
import { studyFolder, type StudyOptions, write } from '../support/study.ts';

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
