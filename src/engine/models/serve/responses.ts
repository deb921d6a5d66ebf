import { z } from 'zod';
import { type Message, parseArguments, type ToolCall, type ToolDeclaration } from '../chat.ts';
import {
  contentSchema,
  declarationOf,
  type Exchange,
  functionSchema,
  hostedTool,
  type Said,
  textIn,
} from './wire.ts';

const plainTool = functionSchema.partial().extend({
  type: z.string(),
  format: z.object({ definition: z.string().optional() }).nullish(),
});

const toolSchema = plainTool.extend({ tools: z.array(plainTool).nullish() });

const call = { call_id: z.string(), name: z.string(), namespace: z.string().nullish() };

const itemSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message').optional(),
    role: z.enum(['system', 'developer', 'user', 'assistant']),
    content: contentSchema,
  }),
  z.object({ type: z.literal('function_call'), ...call, arguments: z.string() }),
  z.object({ type: z.literal('custom_tool_call'), ...call, input: z.string() }),
  z.object({
    type: z.literal(['function_call_output', 'custom_tool_call_output']),
    call_id: z.string(),
    output: contentSchema,
  }),
  z.object({ type: z.literal('reasoning') }),
]);

const requestSchema = z.object({
  instructions: z.string().nullish(),
  input: z.union([z.string(), z.array(itemSchema).min(1)]),
  tools: z.array(toolSchema).nullish(),
  previous_response_id: z.null('The gateway keeps no responses. Send the whole conversation.').optional(),
});

/** A tool as the program declared it, beside the plain function that the model is offered. */
interface Offered {
  name: string;
  namespace: string | undefined;
  /** It takes free text, which the model gives as the argument `input`. */
  custom: boolean;
  declaration: ToolDeclaration;
}

/** OpenAI's Responses, which Codex speaks. */
export function readResponses(body: unknown): Exchange {
  const { instructions, input, tools } = requestSchema.parse(body);
  const offered = flatten(tools ?? []);
  const messages =
    typeof input === 'string' ? [{ role: 'user' as const, content: input }] : messagesOf(input, offered);
  return {
    request: {
      messages: instructions ? [{ role: 'system', content: instructions }, ...messages] : messages,
      tools: offered.map(({ declaration }) => declaration),
    },
    events: (said) => events(said, offered),
  };
}

/** Prompts name a tool without its namespace, so the model gets the bare name unless that is taken. */
function flatten(tools: z.infer<typeof toolSchema>[]): Offered[] {
  const taken = new Set(tools.filter(({ type }) => type !== 'namespace').map(({ name }) => name));
  return tools.flatMap((outer) => {
    if (outer.type !== 'namespace') return offer(outer, outer.name);
    return (outer.tools ?? []).map((tool) => {
      const flat = taken.has(tool.name) ? `${outer.name ?? ''}__${tool.name ?? ''}` : tool.name;
      taken.add(flat);
      return offer(tool, flat, outer.name);
    });
  });
}

function offer(tool: z.infer<typeof plainTool>, flat: string | undefined, namespace?: string): Offered {
  const { type, name, format } = tool;
  const custom = type === 'custom';
  if ((type !== 'function' && !custom) || !name || !flat) throw hostedTool(type);

  const description = format?.definition ? `Text in this grammar:\n${format.definition}` : 'Free text';
  const parameters = custom
    ? { type: 'object', properties: { input: { type: 'string', description } }, required: ['input'] }
    : tool.parameters;
  return { name, namespace, custom, declaration: declarationOf({ ...tool, name: flat, parameters }) };
}

function messagesOf(items: z.infer<typeof itemSchema>[], offered: Offered[]): Message[] {
  const messages: Message[] = [];
  const names = new Map<string, string>();
  for (const item of items) {
    if ('role' in item) {
      const [role, content] = [
        item.role === 'developer' ? 'system' : item.role,
        textIn(item.content),
      ] as const;
      messages.push(role === 'assistant' ? { role, content, reasoning: '', calls: [] } : { role, content });
    } else if ('name' in item) {
      const tool = offered.find(
        ({ name, namespace }) => name === item.name && namespace === (item.namespace ?? undefined),
      );
      const name = tool?.declaration.name ?? item.name;
      const args = 'input' in item ? JSON.stringify({ input: item.input }) : item.arguments;
      const made = { id: item.call_id, name, args };
      const last = messages.at(-1);
      if (last?.role === 'assistant') last.calls.push(made);
      else messages.push({ role: 'assistant', content: '', reasoning: '', calls: [made] });
      names.set(made.id, name);
    } else if ('call_id' in item) {
      const { call_id: callId, output } = item;
      messages.push({ role: 'tool', content: textIn(output), callId, name: names.get(callId) ?? '' });
    }
  }
  return messages;
}

function events({ content, calls, usage }: Said, offered: Offered[]): string {
  const message = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: content }] };
  const output = [...(content ? [message] : []), ...calls.map((made) => itemOf(made, offered))];
  const response = {
    id: 'resp_tackroom',
    object: 'response',
    status: 'completed',
    usage: {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    },
  };
  return [
    ...output.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
    { type: 'response.completed', response },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join('');
}

function itemOf({ id: call_id, name: flat, args }: ToolCall, offered: Offered[]): object {
  const {
    name = flat,
    namespace,
    custom,
  } = offered.find(({ declaration }) => declaration.name === flat) ?? {};
  if (!custom) return { type: 'function_call', call_id, name, namespace, arguments: args || '{}' };
  const input = parseArguments(args)?.input;
  return {
    type: 'custom_tool_call',
    call_id,
    name,
    namespace,
    input: typeof input === 'string' ? input : args,
  };
}
