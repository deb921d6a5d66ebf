import type { Note } from '../notes.ts';
import type { Step } from '../step.pure.ts';
import type { Cost } from '../totals.ts';

export type Warn = (message: string) => void;

/** Where a subagent's steps are: in the same file, in a file named by path, or in the one of some session. */
export type Link = { draft: Draft } | { path: string } | { session: string };

export interface DraftStep extends Omit<Step, 'seq' | 'parent' | 'modelCall'> {
  notes?: Pick<Note, 'text' | 'createdAt'>[];
  subagents?: Link[];
}

/** A trajectory as one file tells it. */
export interface Draft {
  format: 'atif' | 'opencode-run' | 'opencode-export' | 'codex-exec' | 'codex-rollout' | 'rendered';
  executor: string;
  version?: string;
  model?: string;
  session?: string;
  scripted?: boolean;
  steps: DraftStep[];
  /** The totals that the file gives. */
  stated?: Partial<Cost>;
  /** The path of the file that goes on where this one stops. */
  continuedIn?: string;
}

/** Gathers the pieces of a model's replies, as executors log them, into steps. */
export class Transcript {
  readonly steps: DraftStep[] = [];
  /** The first step of the reply in hand. */
  #first: DraftStep | undefined;

  say(field: 'text' | 'reasoning', piece: string, startedAt?: number): void {
    if (!piece.trim()) return;
    const step = this.#open() ?? this.#add({ kind: 'message', startedAt });
    step[field] = step[field] ? `${step[field]}\n\n${piece}` : piece;
  }

  /** Returns the step, so that its result can be added later. */
  call(call: Omit<DraftStep, 'kind'>): DraftStep {
    const open = this.#open();
    return open ? Object.assign(open, call, { kind: 'call' }) : this.#add({ ...call, kind: 'call' });
  }

  /** Ends the reply in hand. Its first step carries what it cost. */
  endReply(spent: Pick<DraftStep, 'usage' | 'usd'> = {}): void {
    if (spent.usage) Object.assign(this.#first ?? this.#add({ kind: 'message' }), spent);
    this.#first = undefined;
  }

  tell(step: DraftStep & { kind: 'system' | 'user' | 'notice' }): void {
    if (step.kind === 'user') this.endReply();
    if (step.text) this.steps.push(step);
  }

  /** What has been said in this reply, and is not yet part of a call. */
  #open(): DraftStep | undefined {
    const last = this.steps.at(-1);
    return this.#first && last?.kind === 'message' ? last : undefined;
  }

  #add(step: DraftStep): DraftStep {
    this.steps.push(step);
    this.#first ??= step;
    return step;
  }
}
