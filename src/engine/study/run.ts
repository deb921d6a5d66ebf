import { setMaxListeners } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { InputError, messageOf, OutageError } from '../errors.ts';
import { closeAbandonedAttempts } from '../jobs/attempts.ts';
import { joinLibrary } from '../library/lessons.ts';
import { takesTurns } from '../method/methods.ts';
import { BudgetError, type Spend } from '../models/budget.ts';
import { reserveRoom } from '../store/disk.ts';
import { reserveFile } from '../store/lock.ts';
import type { Store } from '../store/store.ts';
import { readTextTree } from '../store/trees.ts';
import { counted } from '../text.pure.ts';
import { runTasks } from './chains.ts';
import { requireSameMethod } from './continuity.ts';
import { Grading } from './grading/grade.ts';
import { isCancelRequested, lockStudy, type OwnedStudy } from './ownership.ts';
import { isPriced } from './roles.ts';
import { type RunOptions, type Services, withServices } from './services.ts';
import {
  cameInBundle,
  CancelledError,
  findStudy,
  refuseImported,
  saveManifest,
  setStatus,
  type Study,
} from './studies.ts';
import { ownLibrary, taskRunsOf } from './task-runs.ts';

const CANCEL_POLL_MS = 100;

/**
 * Runs whatever a study has left to do, grades it, and gives up ownership. How it ended is in its status;
 * only a mistake in the set-up, or a bug, is thrown as well.
 */
export async function runStudy(store: Store, owned: OwnedStudy, options: RunOptions): Promise<void> {
  // V8 would let garbage grow to three times what is live, in memory that a local model needs.
  setFlagsFromString('--heap-growing-percent=50');
  const { id } = owned;
  const cancel = new AbortController();
  const signal = AbortSignal.any([options.signal, cancel.signal]);
  setMaxListeners(0, signal);
  const poll = setInterval(() => {
    if (isCancelRequested(store, id)) cancel.abort(new CancelledError());
  }, CANCEL_POLL_MS);

  try {
    const study = findStudy(store, id);
    const freeRoom = reserveRoom(reserveFile(store, id));
    await withServices(store, study, { ...options, signal }, (services) =>
      runAndGrade(study, services),
    ).finally(freeRoom);
    conclude(store, study);
  } catch (thrown) {
    const error: unknown = signal.aborted ? signal.reason : thrown;
    if (error instanceof CancelledError) setStatus(store, id, 'cancelled');
    else
      setStatus(
        store,
        id,
        error instanceof BudgetError ? 'budget-exhausted' : 'interrupted',
        messageOf(error),
      );
    if (!signal.aborted && !(error instanceof BudgetError || error instanceof OutageError)) throw error;
  } finally {
    clearInterval(poll);
    owned.release();
  }
}

async function runAndGrade(study: Study, services: Services): Promise<void> {
  const { store, scheduler, signal, sandboxes, gateway } = services;
  const grading = new Grading(study, {
    store,
    signal,
    sandboxes: () => Promise.resolve(sandboxes),
    gateway: study.manifest.origin?.kind === 'rerun' ? null : () => Promise.resolve(gateway),
  });
  signal.throwIfAborted();
  signal.addEventListener('abort', () => void scheduler.close(signal.reason));
  try {
    await runTasks(study, services, (task, rollout) => grading.score(task, rollout));
  } catch (error) {
    // Jobs that are under way finish if they can, so that what they have paid for is not wasted.
    await scheduler.close(error);
    if (error instanceof BudgetError) await grading.gradeSettled();
    throw error;
  }
  await grading.gradeSettled();
}

function conclude(store: Store, { id, manifest }: Study): void {
  const failed = taskRunsOf(store, id).filter(({ status }) => status === 'failed').length;
  store.write(() => {
    for (const arm of manifest.arms) {
      // A rerun's lessons are in the library already.
      if (arm.library === null || !takesTurns(arm) || manifest.origin) continue;
      for (const seed of manifest.spec.seeds ?? [null]) {
        joinLibrary(store, ownLibrary(id, { arm: arm.name, seed }), arm.library);
      }
    }
    if (failed) setStatus(store, id, 'partial', `The agent failed outright in ${counted(failed, 'task')}.`);
    else setStatus(store, id, 'done');
  });
}

/** Takes a stopped study over, with new limits on spending if any are given. Pass the result to `runStudy`. */
export function reopenStudy(
  store: Store,
  { id, manifest, prompts }: Study,
  limits: Partial<Spend> = {},
): OwnedStudy {
  refuseImported({ id, manifest }, 'resumed');
  if (cameInBundle({ id, manifest })) {
    throw new InputError(`Study ${id} came in a bundle. Resume it where it began, and export it again.`);
  }
  requireSameMethod(readTextTree(store, prompts), manifest.profiles);
  if (limits.usd !== undefined && !isPriced(manifest)) {
    throw new InputError(
      'This study has a model with no price, so it cannot be limited in dollars. Use --tokens.',
    );
  }
  const owned = lockStudy(store, id);
  try {
    if (taskRunsOf(store, id).length === 0) {
      throw new InputError(
        `Study ${id} stopped before its tasks were stored. Delete it, and run its file again.`,
      );
    }
    const { tokens = manifest.spec.limits.tokens, usd = manifest.spec.limits.usd } = limits;
    const spec = { ...manifest.spec, limits: { ...manifest.spec.limits, tokens, usd } };
    store.write(() => {
      saveManifest(store, id, { ...manifest, spec });
      closeAbandonedAttempts(store, id);
      setStatus(store, id, 'running');
    });
    return owned;
  } catch (error) {
    owned.release();
    throw error;
  }
}
