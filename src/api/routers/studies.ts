import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../engine/errors.ts';
import { textOf } from '../../engine/files.ts';
import { describePolicy } from '../../engine/sandbox/egress/policy.pure.ts';
import { draftOf, openDraft, saveDraft, yamlFilesIn } from '../../engine/study/inspect/draft.ts';
import { diffOf, evidenceOf, lessonsOf, rejectedAttempts, taskOf } from '../../engine/study/inspect/job.ts';
import { leadingRun, streamRows } from '../../engine/study/inspect/overview.ts';
import { findRun, runDetail } from '../../engine/study/inspect/run.ts';
import { isImported } from '../../engine/study/manifest.ts';
import { cancelStudy } from '../../engine/study/ownership.ts';
import type { Progress } from '../../engine/study/progress.ts';
import { findStudy, listStudies, type Study } from '../../engine/study/studies.ts';
import { summaryOf } from '../../engine/study/view.ts';
import { listTree } from '../../engine/store/trees.ts';
import { clip } from '../../engine/text.pure.ts';
import { offThread } from '../off-thread.ts';
import { procedure } from '../procedure.ts';
import { noticesOf, startsStudies } from '../runner.ts';
import { studyProgress } from '../running.ts';
import { thrifty } from '../thrifty.ts';
import { typedFolder } from '../typed-folder.ts';
import type * as StudyWork from '../work/studies.ts';

const work = offThread<typeof StudyWork>('studies');
const start = startsStudies<typeof StudyWork>('studies');

const lists = thrifty<StudyWork.ListedStudy[]>();
const progresses = thrifty<Progress>();
const stampOf = (some: Study[]): string =>
  some.map(({ id, status, endedAt }) => [id, status, endedAt]).join();

const REQUESTS_PAGE = 200;
const MOST_CHARACTERS = 1_000_000;

const byId = z.object({ id: z.string() });
const byRun = byId.extend({ run: z.int() });
const byJob = z.object({ job: z.string() });
const draft = z.object({ text: z.string(), path: typedFolder });
const limits = z.object({ tokens: z.int().min(1).optional(), usd: z.number().positive().optional() });

const drafts = {
  /** Where a draft with no file of its own is taken to lie. */
  defaultPath: procedure.handler(({ context }) => join(context.store.dir, 'study.yaml')),

  preview: procedure.input(draft).handler(({ context, input }) => work.preview(context.store, input)),

  domains: procedure
    .input(z.object({ tasks: z.string(), path: z.string() }))
    .handler(({ context, input }) => work.domains(context.store, input.tasks, input.path)),

  of: procedure.input(byId).handler(({ context, input }) => draftOf(findStudy(context.store, input.id))),

  filesIn: procedure
    .input(z.object({ folder: typedFolder }))
    .handler(({ input }) => yamlFilesIn(input.folder)),

  open: procedure.input(draft.pick({ path: true })).handler(({ input }) => openDraft(input.path)),

  save: procedure
    .input(draft.extend({ over: z.string().nullable() }))
    .handler(({ input }) => saveDraft(input, input.over)),
};

export const studies = {
  drafts,

  start: procedure.input(draft).handler(({ context, input }) => start.create(context.store, input)),

  /** With no model, on the scripted one. */
  demo: procedure
    .input(z.object({ model: z.string() }).optional())
    .handler(({ context, input }) => start.demo(context.store, input?.model)),

  resume: procedure
    .input(byId.extend({ limits: limits.optional() }))
    .handler(({ context, input }) => start.resume(context.store, input)),

  stop: procedure
    .input(byId)
    .handler(({ context: { store }, input }) => cancelStudy(store, findStudy(store, input.id).id)),

  delete: procedure
    .input(byId.extend({ force: z.boolean().optional() }))
    .handler(({ context: { store }, input }) =>
      work.deleteStudy(store, findStudy(store, input.id).id, input),
    ),

  notices: procedure
    .input(z.object({ id: z.string().nullable() }))
    .handler(({ context, input }) => noticesOf(context.store, input.id)),

  containerEngine: procedure.handler(({ context }) => work.containerEngine(context.store)),

  modelServers: procedure.handler(({ context }) => work.modelServers(context.store)),

  /** Every study in a word, for the status bar and the palette. */
  activity: procedure.handler(({ context: { store } }) => ({
    studies: studyProgress(store),
    starting: noticesOf(store, null).at(-1)?.text ?? null,
  })),

  list: procedure.handler(({ context: { store } }) =>
    lists(stampOf(listStudies(store)), () => work.list(store)),
  ),

  get: procedure.input(byId).handler(({ context: { store }, input }) => {
    const study = findStudy(store, input.id);
    return {
      ...summaryOf(study),
      imported: isImported(study.manifest),
      policy: describePolicy(study.manifest.egress, 1),
      manifest: study.manifest,
      leadingRun: leadingRun(store, study),
    };
  }),

  progress: procedure
    .input(byId)
    .handler(({ context: { store }, input: { id } }) =>
      progresses(stampOf([findStudy(store, id)]), () => work.progress(store, id)),
    ),

  standings: procedure.input(byId).handler(({ context, input }) => work.standingsOf(context.store, input.id)),

  hosts: procedure.input(byId).handler(({ context, input }) => work.studyHosts(context.store, input.id)),

  requests: procedure
    .input(
      byId.extend({ host: z.string(), verdict: z.enum(['allowed', 'refused', 'failed']), after: z.int() }),
    )
    .handler(({ context, input: { id, ...query } }) =>
      work.studyRequests(context.store, id, { ...query, limit: REQUESTS_PAGE }),
    ),

  stream: procedure
    .input(byId.extend({ arm: z.string(), seed: z.int().nullable() }))
    .handler(({ context: { store }, input }) =>
      streamRows(store, findStudy(store, input.id), input.arm, input.seed),
    ),

  run: procedure
    .input(byRun)
    .handler(({ context: { store }, input }) => runDetail(store, findStudy(store, input.id), input.run)),

  task: procedure.input(byRun).handler(({ context: { store }, input }) => {
    const { prompt, inputs } = taskOf(store, findRun(store, input.id, input.run).id);
    return { prompt, inputs: listTree(store, inputs).map(({ path, size }) => ({ path, size })) };
  }),

  lessons: procedure
    .input(z.object({ run: z.int() }))
    .handler(({ context, input }) => lessonsOf(context.store, input.run)),

  diff: procedure
    .input(z.object({ from: z.string(), to: z.string() }))
    .handler(({ context, input }) => diffOf(context.store, input.from, input.to)),

  rejected: procedure
    .input(byJob)
    .handler(({ context, input }) => rejectedAttempts(context.store, input.job)),

  evidence: procedure
    .input(byJob)
    .handler(({ context, input }) =>
      Array.from(evidenceOf(context.store, input.job), ([path, { size }]) => ({ path, size })),
    ),

  /** Null if it is not text. */
  evidenceText: procedure.input(byJob.extend({ path: z.string() })).handler(({ context, input }) => {
    const bytes = evidenceOf(context.store, input.job).get(input.path)?.read();
    if (!bytes) throw new InputError(`That stage was given no ${input.path}. Choose a file from the list.`);
    return bytes.includes(0) ? null : clip(textOf(bytes), MOST_CHARACTERS);
  }),
};
