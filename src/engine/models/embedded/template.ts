import { Template } from '@huggingface/jinja';
import { InputError, messageOf } from '../../errors.ts';
import { type ChatRequest, type Message, parseArguments } from '../chat.ts';

export interface TemplateValues {
  bos_token: string;
  eos_token: string;
  enable_thinking: boolean;
}

/** Gives the text that a model continues, by the Jinja template in its file. */
export function chatTemplate(source: string): (request: ChatRequest, values: TemplateValues) => string {
  const template = new Template(source);
  return ({ messages, tools }, values) => {
    try {
      return template.render({
        ...values,
        messages: messages.map(templateMessage),
        ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
        add_generation_prompt: true,
      });
    } catch (error) {
      throw new InputError(
        `The model's chat template refused the conversation: ${messageOf(error)}. Give its provider tools: prompted and roles: folded.`,
      );
    }
  };
}

function templateMessage(message: Message): object {
  const { role, content } = message;
  if (role === 'tool') return { role, content, name: message.name, tool_call_id: message.callId };
  if (role !== 'assistant') return { role, content };
  const calls = message.calls.map(({ id, name, args }) => ({
    id,
    type: 'function',
    function: { name, arguments: parseArguments(args) ?? {} },
  }));
  return {
    role,
    content,
    ...(message.reasoning && { reasoning_content: message.reasoning }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}
