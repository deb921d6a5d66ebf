import type { Reply, ToolDeclaration } from '../chat.ts';
import type { Dialect } from './request.ts';
import { findWrittenCalls } from './written-calls.ts';

/** Thinking that the server left in the text, in Gemma 4's tokens or in the tags of other models. */
const THOUGHT = /^\s*(?:<\|channel>(?:thought)?|<think>)([^]*?)(?:<channel\|>|<\/think>|$)/;

/** A reply as an executor expects it: thinking apart from text, and calls as calls, each with an id of its own. */
export function fromDialect(
  raw: Reply,
  tools: readonly ToolDeclaration[],
  { tools: mode }: Dialect,
  turn: number,
): Reply {
  let reply = withoutThought(raw);
  if (reply.calls.length === 0) {
    reply = withWrittenCalls(reply, tools);
    if (mode === 'native' && reply.calls.length > 0) reply = { ...reply, recovered: reply.calls.length };
  }

  const calls = reply.calls.map((call, index, all) =>
    call.id && all.findIndex(({ id }) => id === call.id) === index
      ? call
      : { ...call, id: `call_${turn}_${index}` },
  );
  return { ...reply, calls };
}

export function withoutThought(reply: Reply): Reply {
  const thought = THOUGHT.exec(reply.content);
  if (!thought) return reply;
  return {
    ...reply,
    content: reply.content.slice(thought[0].length).trim(),
    reasoning: reply.reasoning + (thought[1] ?? '').trim(),
  };
}

export function withWrittenCalls(reply: Reply, tools: readonly ToolDeclaration[]): Reply {
  // In a reply that was cut off, even a call that looks whole may be the start of something else.
  if (tools.length === 0 || reply.cutOff) return reply;
  const { content, calls, garbled } = findWrittenCalls(reply.content, new Set(tools.map(({ name }) => name)));
  if (calls.length === 0) return garbled ? { ...reply, garbled } : reply;
  return {
    ...reply,
    written: reply.content,
    content,
    calls: calls.map(({ name, args }) => ({ id: '', name, args: JSON.stringify(args) })),
  };
}
