import { InputError } from '../../errors.ts';
import type { ChatRequest, Message, ToolDeclaration } from '../../models/chat.ts';
import { readRequest } from '../../models/recording.ts';
import type { Store } from '../../store/store.ts';
import { clip } from '../../text.pure.ts';
import { stepRow } from '../../trajectory/steps.ts';

const SHOWN = { first: 10, last: 100, characters: 30_000 };

export interface ShownMessage {
  /** From 1. Where these skip, messages were left out. */
  number: number;
  role: Message['role'];
  text: string;
  length: number;
}

export interface ShownRequest {
  model: string;
  tools: readonly ToolDeclaration[];
  messages: ShownMessage[];
}

/** What the model was sent when it gave the reply that a step carries out. */
export function requestAt(store: Store, trajectory: string, seq: number): ChatRequest & { model: string } {
  const call = stepRow(store, trajectory, seq).model_call;
  if (call === null) throw new InputError('No request is on record for this step. Choose a call or a reply.');
  return readRequest(store, call);
}

/** The two ends of a request, with each message clipped to what a page can lay out. */
export function shownRequest({ model, tools, messages }: ChatRequest & { model: string }): ShownRequest {
  return {
    model,
    tools,
    messages: messages.flatMap((message, index) => {
      if (index >= SHOWN.first && index < messages.length - SHOWN.last) return [];
      const text = textOf(message);
      return {
        number: index + 1,
        role: message.role,
        text: clip(text, SHOWN.characters),
        length: text.length,
      };
    }),
  };
}

function textOf(message: Message): string {
  if (message.role !== 'assistant') return message.content;
  const calls = message.calls.map(({ name, args }) => `${name} ${args}`);
  return [message.reasoning, message.content, ...calls].filter(Boolean).join('\n\n');
}
