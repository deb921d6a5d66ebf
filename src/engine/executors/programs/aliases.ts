import { hashOf } from '../../hash.ts';
import type { Message, ToolCall } from '../../models/chat.ts';
import type { Answer } from '../../models/gateway.ts';
import type { Driver } from './driver.ts';

const ALIAS = /\bid_[0-9a-f]{12}\b|(?<="session_id":\s?"?)\d+/g;

/** The id by which a program knows the call at this place. Models' own ids repeat between conversations. */
export function callIdAt(place: string): string {
  return hashOf(place).slice(0, 12);
}

/**
 * Stands between a program and the model, so that a replayed reply fits a new run. The program draws
 * the ids of its processes, subagents and files at random; the model is given ones that follow from the
 * call that made them. And it is sent its own replies as it gave them, whatever the program kept of them.
 */
export class Aliases {
  readonly #aliasOf = new Map<string, string>();
  readonly #realOf = new Map<string, string>();
  readonly #given = new Map<string, { reply: Message; call: ToolCall }>();
  /** Each request repeats the earlier results. The same objects spare every later comparison. */
  readonly #results = new Map<string, { raw: string; message: Message }>();

  constructor(private readonly driver: Driver) {}

  /** A tool's output as the model reads it. */
  output(callId: string, text: string): string {
    const steady = this.driver.steady?.(text) ?? text;
    return this.#hide(steady.replace(this.driver.handle, (real) => this.#name(real, callId)));
  }

  forModel(message: Message): Message {
    if (message.role === 'assistant') return this.#given.get(message.calls[0]?.id ?? '')?.reply ?? message;
    if (message.role !== 'tool') return { ...message, content: this.#hide(message.content) };
    const { callId, content: raw } = message;
    const call = this.#given.get(callId)?.call;
    if (!call) return message;
    let result = this.#results.get(callId);
    if (result?.raw !== raw) {
      result = {
        raw,
        message: { role: 'tool', content: this.output(callId, raw), callId: call.id, name: call.name },
      };
      this.#results.set(callId, result);
    }
    return result.message;
  }

  /** The answer's calls as the program is to run them. Each lies at `${turn}.${index}`. */
  forProgram({ content, reasoning, calls }: Answer, turn: string): ToolCall[] {
    const reply: Message = { role: 'assistant', content, reasoning, calls };
    const { supplement } = this.driver;
    return calls.map((call, index) => {
      const id = callIdAt(`${turn}.${index}`);
      this.#given.set(id, { reply, call });
      const args = call.args.replace(ALIAS, (alias) => this.#realOf.get(alias) ?? alias);
      return call.name === supplement?.declaration.name
        ? { id, name: supplement.through, args: supplement.carry(args) }
        : { id, name: call.name, args };
    });
  }

  #name(real: string, callId: string): string {
    const seed = hashOf(callId).slice(0, 12);
    const alias =
      this.#aliasOf.get(real) ??
      (isNumber(real) ? String(10_000 + (parseInt(seed, 16) % 90_000)) : `id_${seed}`);
    this.#aliasOf.set(real, alias);
    this.#realOf.set(alias, real);
    return alias;
  }

  #hide(text: string): string {
    // A number could as well be the task's own.
    for (const [real, alias] of this.#aliasOf) if (!isNumber(real)) text = text.replaceAll(real, alias);
    return text;
  }
}

function isNumber(id: string): boolean {
  return /^\d+$/.test(id);
}
