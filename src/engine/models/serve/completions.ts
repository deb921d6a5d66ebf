import { z } from 'zod';
import type { Message } from '../chat.ts';
import {
  contentSchema,
  declarationOf,
  type Exchange,
  functionSchema,
  hostedTool,
  type Said,
  textIn,
} from './wire.ts';

const messageSchema = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: contentSchema,
  tool_call_id: z.string().default(''),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .nullish(),
});

const requestSchema = z.object({
  messages: z.array(messageSchema).min(1),
  tools: z.array(z.object({ type: z.string(), function: functionSchema.optional() })).nullish(),
  web_search_options: z.unknown().optional(),
});

/** OpenAI's chat completions, which OpenCode speaks. */
export function readCompletions(body: unknown): Exchange {
  const wire = requestSchema.parse(body);
  if (wire.web_search_options) throw hostedTool('web_search_options');
  const tools = (wire.tools ?? []).map((tool) => {
    if (tool.type !== 'function' || !tool.function) throw hostedTool(tool.type);
    return declarationOf(tool.function);
  });

  const names = new Map<string, string>();
  const messages = wire.messages.map(({ role, tool_call_id: callId, tool_calls, ...rest }): Message => {
    const content = textIn(rest.content);
    if (role === 'tool') return { role, content, callId, name: names.get(callId) ?? '' };
    if (role !== 'assistant') return { role: role === 'user' ? role : 'system', content };
    const calls = (tool_calls ?? []).map(({ id, function: { name, arguments: args } }) => ({
      id,
      name,
      args,
    }));
    for (const { id, name } of calls) names.set(id, name);
    return { role, content, reasoning: '', calls };
  });
  return { request: { messages, tools }, events };
}

function events({ content, calls, cutOff, usage }: Said): string {
  const tool_calls = calls.map(({ id, name, args }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: args || '{}' },
  }));
  const chunk = {
    object: 'chat.completion.chunk',
    choices: [
      {
        index: 0,
        delta: { role: 'assistant', content, ...(calls.length > 0 && { tool_calls }) },
        // OpenCode takes `length` for the end of the run, even with calls to answer.
        finish_reason: calls.length > 0 ? 'tool_calls' : cutOff ? 'length' : 'stop',
      },
    ],
    usage: {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: { cached_tokens: usage.cached },
    },
  };
  return `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`;
}
