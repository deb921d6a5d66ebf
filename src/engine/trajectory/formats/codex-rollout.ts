import { z } from 'zod';
import { codexChange, codexUsage, hasFailed } from './codex-exec.ts';
import { type Draft, type DraftStep, Transcript } from './draft.ts';
import { asText, contentText, isObject, maybe, maybeDate, maybeText } from './fields.ts';

/** How an action ended, which its output says only in words. */
const endingSchema = z.object({
  id: maybeText,
  status: maybeText,
  exit_code: maybe(z.number()),
  changes: maybe(z.record(z.string(), z.object({ type: z.string() }))),
  receiver_thread_ids: maybe(z.array(z.string())),
});

const payloadSchema = z.looseObject({
  ...endingSchema.shape,
  type: maybeText,
  role: maybeText,
  name: maybeText,
  call_id: maybeText,
  model: maybeText,
  cli_version: maybeText,
  item: maybe(endingSchema),
  info: maybe(z.object({ total_token_usage: codexUsage, last_token_usage: codexUsage })),
  usage: codexUsage,
  thread_token_usage: codexUsage,
});

const lineSchema = z.object({ timestamp: maybeDate, type: maybeText, payload: maybe(payloadSchema) });

type Payload = z.infer<typeof payloadSchema>;

/** How Codex starts the output of a call that it refused, or that ended badly. */
const FAILURE =
  /^(unsupported call|failed to parse|(.*\n){0,2}(Exit code:|Process exited with code) -?[1-9])/;

export function isCodexRolloutLine({ type, payload }: Record<string, unknown>): boolean {
  return isObject(payload) && /^(session_meta|response_item|event_msg|turn_context)$/.test(asText(type));
}

/** A file of `~/.codex/sessions`. */
export function readCodexRollout(lines: readonly object[]): Draft {
  const parsed = lines.map((line) => lineSchema.parse(line));
  const first = (wanted: string): Payload | undefined => parsed.find(({ type }) => type === wanted)?.payload;
  // Events repeat the messages that are also logged as items.
  const reader = new RolloutReader(!parsed.some(({ payload }) => payload?.type === 'message'));
  for (const { timestamp, type = '', payload } of parsed) if (payload) reader.read(type, payload, timestamp);

  const meta = first('session_meta');
  return {
    format: 'codex-rollout',
    executor: 'codex',
    version: meta?.cli_version,
    model: first('turn_context')?.model,
    session: meta?.id,
    steps: reader.transcript.steps,
  };
}

class RolloutReader {
  readonly transcript = new Transcript();
  readonly #calls = new Map<string | undefined, DraftStep>();
  /** The thread's tokens at the last count. A count is logged more than once. */
  #counted = 0;

  constructor(private readonly fromEvents: boolean) {}

  read(lineType: string, payload: Payload, startedAt: number | undefined): void {
    const { transcript } = this;
    const { type = lineType, role, content, message } = payload;

    if (type === 'message' || (this.fromEvents && /^(user|agent)_message$/.test(type))) {
      const text = contentText(content ?? message);
      if (role === 'assistant' || type === 'agent_message') transcript.say('text', text, startedAt);
      else transcript.tell({ kind: (role ?? 'user') === 'user' ? 'user' : 'system', text, startedAt });
    } else if (type === 'reasoning') {
      transcript.say('reasoning', contentText(content) || contentText(payload.summary), startedAt);
    } else if (type === 'session_meta') {
      const text = contentText([payload.base_instructions ?? payload.instructions]);
      transcript.tell({ kind: 'system', text, startedAt });
    } else if (type === 'compacted') {
      transcript.tell({
        kind: 'notice',
        text: `The context was compacted.\n\n${asText(message)}`.trim(),
        startedAt,
      });
    } else if (type === 'error' || type === 'turn_aborted' || (type === 'task_complete' && payload.error)) {
      const cause = isObject(payload.error) ? payload.error.message : (message ?? payload.reason);
      transcript.tell({ kind: 'notice', text: asText(cause ?? type), failed: true, startedAt });
    } else if (type === 'token_count' || type === 'token_usage_record') this.#count(payload);
    else if (type.endsWith('_call')) this.#call(type, payload, startedAt);
    else if (type.endsWith('_output')) this.#output(payload, startedAt);
    else if (type === 'item_completed' && payload.item) this.#ending(payload.item.id, payload.item);
    else if (type.endsWith('_end')) this.#ending(payload.call_id, payload);
  }

  #call(type: string, payload: Payload, startedAt: number | undefined): void {
    const { name = type, call_id: callId, input, action } = payload;
    const args = asText(payload.arguments ?? action ?? { input });
    // A call that the provider runs has no id, and no output follows it.
    const unfinished = callId !== undefined;
    this.#calls.set(callId, this.transcript.call({ tool: name, callId, args, unfinished, startedAt }));
  }

  #output(payload: Payload, at: number | undefined): void {
    const callId = payload.call_id;
    const step = this.#calls.get(callId) ?? this.transcript.call({ tool: 'unknown', callId });
    step.output = contentText(payload.output ?? payload.tools);
    step.failed ||= FAILURE.test(step.output);
    step.unfinished = false;
    if (at !== undefined && step.startedAt !== undefined) step.ms = Math.max(0, at - step.startedAt);
  }

  #ending(callId: string | undefined, ending: z.infer<typeof endingSchema>): void {
    const step = callId === undefined ? undefined : this.#calls.get(callId);
    if (!step) return;
    step.failed ||= hasFailed(ending);
    step.changes = Object.entries(ending.changes ?? {}).map(([path, { type }]) => codexChange(path, type));
    if (step.tool === 'spawn_agent')
      step.subagents = ending.receiver_thread_ids?.map((session) => ({ session }));
  }

  #count({ info, usage = info?.last_token_usage, thread_token_usage }: Payload): void {
    const total = thread_token_usage ?? info?.total_token_usage;
    if (!usage || !total || total.input + total.output === this.#counted) return;
    this.#counted = total.input + total.output;
    this.transcript.endReply({ usage });
  }
}
