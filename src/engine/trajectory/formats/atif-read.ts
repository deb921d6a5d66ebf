import { InputError } from '../../errors.ts';
import { atifDocument, type AtifResult, type AtifStep, atifStep, type OwnFacts } from './atif-schema.ts';
import type { Draft, DraftStep, Link, Warn } from './draft.ts';
import { asText, contentText, firstProblem, isObject } from './fields.ts';

const withoutMetrics = atifStep.omit({ metrics: true });

export function isAtif({ schema_version }: Record<string, unknown>): boolean {
  return typeof schema_version === 'string' && /^\s*ATIF/i.test(schema_version);
}

export function readAtif(json: Record<string, unknown>, warn: Warn): Draft {
  const version = asText(json.schema_version).trim();
  if (!/^ATIF-v1\.\d+$/i.test(version)) {
    throw new InputError(`it is ${version}, and only ATIF-v1.x is read. Export it as version 1.`);
  }
  return readDocument(json, warn);
}

function readDocument(json: unknown, warn: Warn): Draft {
  const document = atifDocument.parse(json);
  const { agent, final_metrics: totals } = document;
  const reader = new StepReader(embeddedIn(document.subagent_trajectories ?? [], warn), warn);
  let model = agent.model_name;
  for (const [index, step] of document.steps.entries()) {
    const { data, error } = atifStep.safeParse(step);
    const kept = data ?? withoutMetrics.safeParse(step).data;
    if (error)
      warn(
        `${kept ? 'the metrics of ' : ''}step ${index + 1} ${kept ? 'were' : 'was'} left out (${firstProblem(error)}).`,
      );
    if (kept) reader.read(kept, index + 1);
    model ??= kept?.model_name;
  }
  return {
    format: 'atif',
    executor: agent.name,
    version: agent.version,
    model,
    session: document.session_id,
    scripted: document.extra?.tackroom?.scripted,
    steps: reader.finish(),
    stated: {
      inputTokens: totals?.total_prompt_tokens,
      outputTokens: totals?.total_completion_tokens,
      cachedTokens: totals?.total_cached_tokens,
      usd: totals?.total_cost_usd,
    },
    continuedIn: document.continued_trajectory_ref,
  };
}

function embeddedIn(documents: readonly unknown[], warn: Warn): [id: string, draft: Draft][] {
  return documents.flatMap((json, index) => {
    const id = (isObject(json) && asText(json.trajectory_id)) || `number ${index + 1}`;
    const { error } = atifDocument.safeParse(json);
    if (!error) return [[id, readDocument(json, (message) => warn(`in subagent ${id}, ${message}`))]];
    warn(`subagent ${id} was left out (${firstProblem(error)}).`);
    return [];
  });
}

class StepReader {
  readonly #steps: DraftStep[] = [];
  readonly #calls = new Map<string, DraftStep>();
  readonly #embedded: Map<string, Draft>;
  readonly #unused: Set<Draft>;

  constructor(
    embedded: [string, Draft][],
    private readonly warn: Warn,
  ) {
    this.#embedded = new Map(embedded);
    this.#unused = new Set(embedded.map(([, draft]) => draft));
  }

  /** A turn with several calls becomes a step for each. */
  read(turn: AtifStep, number: number): void {
    const shared = { startedAt: turn.timestamp, copied: turn.is_copied_context };
    const calls = (turn.tool_calls ?? []).map(({ tool_call_id: callId, function_name: tool, ...call }) => {
      const step: DraftStep = { kind: 'call', tool, callId, args: asText(call.arguments), unfinished: true };
      if (callId !== undefined) this.#calls.set(callId, step);
      return Object.assign(step, shared);
    });
    const first = calls[0] ?? { ...shared, kind: turn.source === 'agent' ? 'message' : turn.source };
    Object.assign(first, saidIn(turn));

    const results = turn.observation?.results ?? [];
    for (const [index, result] of results.entries()) {
      const id = result.source_call_id;
      const named = id === undefined ? undefined : this.#calls.get(id);
      if (id !== undefined && !named)
        this.warn(`step ${number} has a result of call ${id}, which was never made.`);
      // A result that names no call goes by position, or else is what all the calls printed together.
      const pairs = results.length === calls.length;
      if (!named && !pairs) for (const call of calls) call.unfinished = false;
      this.#addResult(named ?? calls.at(pairs ? index : -1) ?? first, result, number);
    }

    const steps = calls.length ? calls : [first];
    for (const [index, step] of steps.entries()) {
      restore(step, (turn.tool_calls?.[index] ?? turn).extra?.tackroom);
      this.#steps.push(step);
    }
  }

  /** Subagents that no step refers to are kept, at the end. */
  finish(): DraftStep[] {
    const strays = Array.from(this.#unused, (draft): DraftStep => {
      const text = `The file holds a subagent, ${draft.executor}, that no step refers to.`;
      return { kind: 'notice', text, subagents: [{ draft }] };
    });
    return [...this.#steps, ...strays];
  }

  #addResult(step: DraftStep, result: AtifResult, number: number): void {
    step.unfinished = false;
    step.output = [step.output, contentText(result.content)].filter(Boolean).join('\n');
    for (const {
      trajectory_id: id,
      trajectory_path: path,
      session_id: session,
    } of result.subagent_trajectory_ref ?? []) {
      const draft = id === undefined ? undefined : this.#embedded.get(id);
      if (draft) this.#unused.delete(draft);
      // Before version 1.7, a session's id was enough.
      const link: Link | undefined = draft
        ? { draft }
        : path
          ? { path }
          : session && !id
            ? { session }
            : undefined;
      if (link) (step.subagents ??= []).push(link);
      else this.warn(`step ${number} refers to subagent ${id ?? '(unnamed)'}, which the file does not hold.`);
    }
  }
}

function saidIn({ message, reasoning_content: reasoning, metrics }: AtifStep): Partial<DraftStep> {
  const { prompt_tokens: input, completion_tokens: output, cached_tokens: cached, cost_usd } = metrics ?? {};
  const counted = typeof (input ?? output) === 'number';
  return {
    text: contentText(message),
    reasoning,
    usage: counted ? { input: input ?? 0, output: output ?? 0, cached: cached ?? 0 } : undefined,
    usd: cost_usd ?? undefined,
  };
}

function restore(step: DraftStep, { notice, ...facts }: OwnFacts = {}): void {
  const given = Object.entries<unknown>(facts).filter(([, value]) => value !== undefined);
  Object.assign(step, Object.fromEntries(given), notice && step.kind === 'system' && { kind: 'notice' });
}
