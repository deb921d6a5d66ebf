import { spawn } from 'node:child_process';
import { InputError, messageOf } from '../../errors.ts';
import { hashOf } from '../../hash.ts';
import { changeOf, editsOf, type FileEdit } from '../../method/results/change/changes.ts';
import { builtPath } from '../../paths.ts';
import { tryLock } from '../../store/lock.ts';
import type { Store } from '../../store/store.ts';
import { listed } from '../../text.pure.ts';
import { Disk, type Modes } from './disk.ts';

export interface Application {
  study: string;
  job: string;
  label: string;
  /** Any but `applied` means that a process is writing, or died as it wrote. */
  state: 'applying' | 'applied' | 'undoing';
  appliedAt: number;
}

export function applicationOf(store: Store, study: string): Application | undefined {
  return store.get(
    `SELECT a.study, a.job, label, a.state, applied_at AS appliedAt FROM applications a JOIN jobs ON id = job
     WHERE a.study = ?`,
    study,
  );
}

/** The ids of the studies whose change to this folder is half written. */
export function unsettledIn(store: Store, source: string): string[] {
  return store
    .all<{ study: string }>(
      "SELECT study FROM applications JOIN refinements USING (study) WHERE source = ? AND state != 'applied'",
      source,
    )
    .map(({ study }) => study);
}

/** One process at a time writes to a project. Whatever a dead one left half done is taken back first. */
export function withProject<T>(store: Store, source: string, use: () => T): T {
  const release = tryLock(store, `apply-${hashOf(source)}`);
  if (!release) throw new InputError(`Another process is writing to ${source}. Try again in a moment.`);
  try {
    for (const study of unsettledIn(store, source)) takeBack(store, study);
    return use();
  } finally {
    release();
  }
}

/** Call it within `withProject`. */
export function applyWhole(store: Store, study: string, job: string, modes: Modes): void {
  const begin = "INSERT INTO applications VALUES (?, ?, 'applying', ?, ?)";
  journalled(store, study, 'forward', () =>
    store.run(begin, study, job, JSON.stringify([...modes]), Date.now()),
  );
}

/** Call it within `withProject`. */
export function undoWhole(store: Store, study: string): void {
  journalled(store, study, 'back', () =>
    store.run("UPDATE applications SET state = 'undoing' WHERE study = ?", study),
  );
}

function reversed(edits: readonly FileEdit[]): FileEdit[] {
  return edits.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

function journalled(store: Store, study: string, direction: 'forward' | 'back', begin: () => void): void {
  const guard = spawn(process.execPath, [builtPath('apply-guard.js'), store.dir, study], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  // Without it, a kill is mended by the next apply or undo.
  guard.on('error', () => {}).unref();
  try {
    durably(store, begin);
    try {
      const strays = move(store, study, direction);
      if (strays.length) throw new InputError(`${listed(strays)} changed meanwhile.`);
    } catch (error) {
      takeBack(store, study);
      throw new InputError(`The project could not be written, and is as it was: ${messageOf(error)}`, {
        cause: error,
      });
    }
    settle(store, study, direction);
  } finally {
    guard.kill();
  }
}

/** Puts the project as it was before an apply or an undo began. A file that someone has edited since stays. */
function takeBack(store: Store, study: string): void {
  const direction = applicationOf(store, study)?.state === 'applying' ? 'back' : 'forward';
  try {
    move(store, study, direction);
  } catch (error) {
    throw new InputError(
      `A change is half written, and cannot be taken back: ${messageOf(error)}. ` +
        `Mend that, then run \`tackroom apply ${study} --undo\`.`,
    );
  }
  settle(store, study, direction);
}

function move(store: Store, study: string, direction: 'forward' | 'back'): string[] {
  const { source, job, inputs, modes } = store.one<Record<'source' | 'job' | 'inputs' | 'modes', string>>(
    `SELECT source, job, inputs, modes FROM applications JOIN refinements USING (study) JOIN study_tasks USING (study)
     WHERE study = ?`,
    study,
  );
  const change = changeOf(store, job);
  const edits = change ? editsOf(store, inputs, change) : [];
  return new Disk(source, study).carryOut(
    direction === 'forward' ? edits : reversed(edits),
    new Map(JSON.parse(modes) as [string, number][]),
    direction,
  );
}

function settle(store: Store, study: string, direction: 'forward' | 'back'): void {
  const sql =
    direction === 'forward' ? "UPDATE applications SET state = 'applied'" : 'DELETE FROM applications';
  durably(store, () => store.run(`${sql} WHERE study = ?`, study));
}

/** Other commits may be lost in a power cut. These must reach the disk before the files do. */
function durably(store: Store, write: () => void): void {
  store.db.pragma('synchronous = FULL');
  try {
    write();
  } finally {
    store.db.pragma('synchronous = NORMAL');
  }
}
