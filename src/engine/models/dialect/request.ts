import { memoized } from '../../collections.pure.ts';
import {
  type ChatRequest,
  type Message,
  parseArguments,
  type ToolCall,
  type ToolDeclaration,
} from '../chat.ts';
import type { Profile } from '../profile.pure.ts';

export type Dialect = Pick<Profile, 'tools' | 'roles' | 'schemas' | 'textAsThought'>;

const PROMPTED = `To use a tool, end your reply with a call in this form, and wait for its result:

<tool_call>
{"name": "TOOL", "arguments": {"ARGUMENT": "VALUE"}}
</tool_call>`;

/** A request as this model can take it. The same history always gives the same bytes, so prefixes stay cached. */
export function inDialect(request: ChatRequest, dialect: Dialect): ChatRequest {
  const { tools: mode, roles, schemas, textAsThought } = dialect;
  const schema = schemas ? request.schema : undefined;
  if (mode === 'native' && roles === 'native')
    return {
      ...request,
      schema,
      ...(textAsThought && { messages: request.messages.map(withTextAsThought) }),
    };

  const described = mode !== 'native' && request.tools.length > 0;
  const { tools } = request;
  const messages = request.messages.map(asText);
  if (described) {
    // A model keeps to the form only if that is the last thing that it is told.
    const opening = messages.findIndex(({ role }) => role !== 'system');
    const content = ['# Tools', PROMPTED, tools.map(describeTool).join('\n')].join('\n\n');
    messages.splice(opening < 0 ? messages.length : opening, 0, { role: 'system', content });
  }
  return {
    ...request,
    messages: mergeNeighbours(roles === 'folded' ? messages.map(withoutSystem) : messages),
    tools: described ? [] : tools,
    schema,
  };
}

function describeTool({ name, description, parameters }: ToolDeclaration): string {
  const { properties = {}, required = [] } = parameters;
  return `- ${name}: ${description} Arguments: ${JSON.stringify(properties)}, required: ${JSON.stringify(required)}`;
}

/** Gemma 4's template would put the text after the call's result and end the turn there, and then open no new one. */
const withTextAsThought = memoized((message: Message): Message => {
  if (message.role !== 'assistant' || message.calls.length === 0 || !message.content) return message;
  const reasoning = [message.reasoning, message.content.trim()].filter(Boolean).join('\n\n');
  return { ...message, content: '', reasoning };
});

const asText = memoized((message: Message): Message => {
  if (message.role === 'tool')
    return {
      role: 'user',
      content: `<tool_response name="${message.name}">\n${message.content}\n</tool_response>`,
    };
  if (message.role !== 'assistant') return message;
  const parts = [message.content, ...message.calls.map(tagged)];
  return { ...message, content: parts.filter(Boolean).join('\n') || '(no reply)', calls: [] };
});

/** Spaced as models space their JSON, so that a server finds the model's own reply in its cache. */
function tagged({ name, args }: ToolCall): string {
  const pairs = Object.entries(parseArguments(args) ?? {}).map(
    ([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`,
  );
  return `<tool_call>\n{"name": ${JSON.stringify(name)}, "arguments": {${pairs.join(', ')}}}\n</tool_call>`;
}

function withoutSystem(message: Message): Message {
  return message.role === 'system' ? { role: 'user', content: message.content } : message;
}

function mergeNeighbours(messages: readonly Message[]): Message[] {
  const merged: Message[] = [];
  for (const message of messages) {
    const last = merged.at(-1);
    if (last?.role === message.role)
      merged[merged.length - 1] = { ...last, content: `${last.content}\n\n${message.content}` };
    else merged.push(message);
  }
  return merged;
}
