import { groupBy } from '../collections.pure.ts';
import { EXECUTORS } from '../executors/executors.ts';
import { pinExecutor } from '../executors/programs/setup.ts';
import { Prompts } from '../executors/prompts.ts';
import { textFiles } from '../files.ts';
import { hashOf } from '../hash.ts';
import { VERSION } from '../paths.ts';
import { gapsOf, policyOf } from '../sandbox/egress/policy.pure.ts';
import { resolveSandbox } from '../sandbox/index.ts';
import { putBlob } from '../store/blobs.ts';
import { newId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { putTextTree, putTree, treeId } from '../store/trees.ts';
import type { OwnContainer } from '../tasks/workspace.ts';
import { requireSameMethod } from './continuity.ts';
import { checkCheckers } from './grading/compile.ts';
import type { Manifest } from './manifest.ts';
import type { Plan } from './plan.ts';
import { deleteStudy, lockStudy, type OwnedStudy } from './ownership.ts';
import { preflightPlan } from './preflight/preflight.ts';
import { officeAdvice } from './suite-defaults.ts';
import { pinContainers } from './task-containers.ts';

/** Checks the set-up and pins a plan as a new study, which the caller then owns. Nothing runs yet. */
export async function createStudy(
  store: Store,
  plan: Plan,
  onNotice: (line: string) => void,
): Promise<OwnedStudy> {
  const { setup } = plan;
  if (plan.prompts) requireSameMethod(plan.prompts, setup.profiles);
  await checkCheckers(plan);
  const profiles = await preflightPlan(store, plan, onNotice);
  const sandbox = await resolveSandbox(setup.spec.sandbox, onNotice);
  const containers = await pinContainers(plan, sandbox, onNotice);
  const advice = officeAdvice(setup);
  if (advice) onNotice(advice);
  const policy = policyOf(setup.spec.sandbox.egress);
  const executorVersion = await pinExecutor(EXECUTORS[setup.spec.executor], sandbox, onNotice);
  const prompts = plan.prompts ?? (await Prompts.stock()).files;

  const { executor, pinned, limits } = setup.spec;
  const { tokens, usd, ...perJob } = limits;
  const affecting = [
    setup.models,
    executor,
    executorVersion,
    pinned,
    perJob,
    sandbox,
    policy,
    treeId(textFiles(prompts)),
  ];
  const manifest: Manifest = {
    ...setup,
    tackroom: VERSION,
    sandbox,
    profiles,
    egress: { ...policy, gaps: gapsOf(policy) },
    executorVersion,
    fingerprint: hashOf(JSON.stringify(affecting)),
  };

  const owned = lockStudy(store, newId());
  try {
    store.write(() =>
      store.run(
        `INSERT INTO studies (id, name, status, manifest, prompts, created_at)
         VALUES (?, ?, 'running', ?, ?, ?)`,
        ...[owned.id, setup.spec.name, JSON.stringify(manifest)],
        ...[putTextTree(store, prompts), Date.now()],
      ),
    );
    await pinTasks(store, owned.id, plan, containers);
    return owned;
  } catch (error) {
    owned.release();
    deleteStudy(store, owned.id);
    throw error;
  }
}

/** Copies each task's public part into the store, so that a resumed study sees what it began with. */
async function pinTasks(
  store: Store,
  study: string,
  { runs }: Plan,
  containers: ReadonlyMap<string, OwnContainer>,
): Promise<void> {
  const tasks = new Set(runs.map((run) => run.task));
  for (const [read, sharing] of groupBy(tasks, (task) => task.inputs)) {
    const files = await read();
    store.write(() => {
      const inputs = putTree(store, files);
      for (const task of sharing)
        store.run(
          'INSERT INTO study_tasks (study, task, domain, prompt, inputs, workspace) VALUES (?, ?, ?, ?, ?, ?)',
          ...[study, task.id, task.domain, putBlob(store, task.prompt), inputs],
          task.workspace && JSON.stringify({ container: containers.get(task.id), ...task.workspace }),
        );
    });
  }
  store.write(() => {
    const harnesses = new Map(
      Array.from(new Set(runs.map((run) => run.harness)), (files) => [files, putTextTree(store, files)]),
    );
    for (const { arm, seed, task, harness, training } of runs) {
      store.run(
        'INSERT INTO task_runs (study, arm, seed, task, harness, training) VALUES (?, ?, ?, ?, ?, ?)',
        ...[study, arm.name, seed, task.id, harnesses.get(harness), training],
      );
    }
  });
}
