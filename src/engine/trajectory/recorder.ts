import { putText } from '../store/blobs.ts';
import { newId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { type StepEnd, type StepStart, titleOf } from './step.pure.ts';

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
    this.store.write(() => this.end(this.start(step), step));
  }

  /** Returns the step's `seq`. */
  start(step: StepStart): number {
    const { store } = this;
    store.write(() =>
      store.run(
        `INSERT INTO steps (trajectory, seq, parent, kind, tool, call_id, title, text, reasoning, args,
           model_call, input_tokens, output_tokens, cached_tokens, model_ms, started_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        this.trajectory,
        ++this.#seq,
        step.parent,
        step.kind,
        step.tool,
        step.callId,
        titleOf(step),
        putText(store, step.text),
        putText(store, step.reasoning),
        putText(store, step.args),
        step.modelCall,
        step.usage?.input,
        step.usage?.output,
        step.usage?.cached,
        step.modelMs,
        Date.now(),
      ),
    );
    return this.#seq;
  }

  end(seq: number, { output, failed, ms, marks, changes }: StepEnd): void {
    const { store } = this;
    store.write(() =>
      store.run(
        'UPDATE steps SET output = ?, failed = ?, ms = ?, marks = ?, changes = ? WHERE trajectory = ? AND seq = ?',
        putText(store, output),
        Number(failed === true),
        Math.round(ms ?? 0),
        marks?.length ? JSON.stringify(marks) : null,
        changes?.length ? JSON.stringify(changes) : null,
        this.trajectory,
        seq,
      ),
    );
  }
}
