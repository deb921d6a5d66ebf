import type { Message } from '../chat.ts';

/**
 * The same conversation in the shape that every provider and chat template takes: one system message,
 * which comes first; a call's results straight after it; and no two user messages in a row.
 */
export function portable(messages: readonly Message[]): Message[] {
  const shaped: Message[] = [];
  for (const message of messages) {
    const last = shaped.at(-1);
    if (message.role === 'assistant') {
      shaped.push(message);
    } else if (message.role === 'tool') {
      shaped.splice(last?.role === 'user' ? -1 : shaped.length, 0, message);
    } else {
      const role = message.role === 'system' && (!last || last.role === 'system') ? 'system' : 'user';
      if (last?.role === role)
        shaped.splice(-1, 1, { role, content: `${last.content}\n\n${message.content}` });
      else shaped.push({ role, content: message.content });
    }
  }
  return shaped;
}
