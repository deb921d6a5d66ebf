import { putText } from '../store/blobs.ts';
import { newId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { indexSteps } from './search-index.ts';
import type { Step, StepEnd, StepStart } from './step.pure.ts';
import { insertStep, listColumn } from './steps.ts';

/** Indexing steps together costs far less than one by one. A search catches up with the few that are left. */
const INDEX_EVERY = 64;

export interface TrajectoryInfo {
  executor: string;
  model: string | null;
  scripted: boolean;
}

/** Writes a new trajectory. Each step is committed as it happens. */
export class Recorder {
  readonly trajectory = newId();
  #seq = 0;

  constructor(
    private readonly store: Store,
    { executor, model, scripted }: TrajectoryInfo,
  ) {
    store.run(
      'INSERT INTO trajectories (id, executor, model, scripted, created_at) VALUES (?, ?, ?, ?, ?)',
      this.trajectory,
      executor,
      model,
      Number(scripted),
      Date.now(),
    );
  }

  /** A step that is over as soon as it starts. */
  add(step: StepStart & StepEnd): void {
    this.#insert({ ...step, ms: step.ms ?? 0 });
  }

  /** Returns the step's `seq`. */
  start(step: StepStart): number {
    return this.#insert({ ...step, unfinished: true });
  }

  end(seq: number, { output, failed, ms, marks, changes }: StepEnd): void {
    const { store } = this;
    store.write(() =>
      store.run(
        `UPDATE steps SET output = ?, failed = ?, ms = ?, marks = ?, changes = ?, unfinished = 0, indexed = 0
         WHERE trajectory = ? AND seq = ?`,
        putText(store, output),
        Number(failed === true),
        Math.round(ms ?? 0),
        listColumn(marks),
        listColumn(changes),
        this.trajectory,
        seq,
      ),
    );
  }

  #insert(step: Omit<Step, 'seq'>): number {
    const { store, trajectory } = this;
    const seq = ++this.#seq;
    const id = store.write(() => insertStep(store, trajectory, { ...step, seq, startedAt: Date.now() }));
    if (id % INDEX_EVERY === 0) indexSteps(store);
    return seq;
  }
}
