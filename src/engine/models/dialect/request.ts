import type { ChatRequest, Message, ToolCall, ToolDeclaration } from '../chat.ts';
import type { Profile } from '../profile.pure.ts';

export type Dialect = Pick<Profile, 'tools' | 'roles' | 'schemas'>;

/** Where every reply must be a call, this one stands for a reply with none. */
export const FINISH: ToolDeclaration = {
  name: 'final_answer',
  description: 'Give your last message, once the work is done.',
  parameters: {
    type: 'object',
    properties: { text: { type: 'string', maxLength: 1000 } },
    required: ['text'],
  },
};

const PROMPTED = `To use a tool, end your reply with a call in this form, and wait for its result:

<tool_call>
{"name": "TOOL", "arguments": {"ARGUMENT": "VALUE"}}
</tool_call>`;

const CONSTRAINED = `Each of your replies is one JSON object, which calls one tool:

{"name": "TOOL", "arguments": {"ARGUMENT": "VALUE"}}`;

/** A request as this model can take it. The same history always gives the same bytes, so prefixes stay cached. */
export function inDialect(request: ChatRequest, { tools: mode, roles, schemas }: Dialect): ChatRequest {
  const schema = schemas ? request.schema : undefined;
  if (mode === 'native' && roles === 'native') return { ...request, schema };

  const described = mode !== 'native' && request.tools.length > 0;
  const constrained = mode === 'constrained' && described;
  const tools = constrained ? [...request.tools, FINISH] : request.tools;
  const messages = request.messages.map((message) => asText(message, constrained));
  if (described) {
    const opening = messages.findIndex(({ role }) => role !== 'system');
    const content = [
      '# Tools',
      constrained ? CONSTRAINED : PROMPTED,
      tools.map(describeTool).join('\n'),
    ].join('\n\n');
    messages.splice(opening < 0 ? messages.length : opening, 0, { role: 'system', content });
  }
  return {
    messages: mergeNeighbours(roles === 'folded' ? messages.map(withoutSystem) : messages),
    tools: described ? [] : tools,
    schema: constrained ? { anyOf: tools.map(callSchema) } : schema,
  };
}

function describeTool({ name, description, parameters }: ToolDeclaration): string {
  const { properties = {}, required = [] } = parameters;
  return `- ${name}: ${description} Arguments: ${JSON.stringify(properties)}, required: ${JSON.stringify(required)}`;
}

function callSchema({ name, parameters }: ToolDeclaration): object {
  return {
    type: 'object',
    properties: { name: { enum: [name] }, arguments: { ...parameters, additionalProperties: false } },
    required: ['name', 'arguments'],
    additionalProperties: false,
  };
}

function asText(message: Message, constrained: boolean): Message {
  if (message.role === 'tool') {
    return {
      role: 'user',
      content: `<tool_response name="${message.name}">\n${message.content}\n</tool_response>`,
    };
  }
  if (message.role !== 'assistant') return message;
  const json = ({ name, args }: Omit<ToolCall, 'id'>): string =>
    `{"name": ${JSON.stringify(name)}, "arguments": ${args}}`;
  const { content, calls } = message;
  const parts = constrained
    ? (calls.length ? calls : [{ name: FINISH.name, args: JSON.stringify({ text: content }) }]).map(json)
    : [content, ...calls.map((call) => `<tool_call>\n${json(call)}\n</tool_call>`)];
  return { ...message, content: parts.filter(Boolean).join('\n') || '(no reply)', calls: [] };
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
