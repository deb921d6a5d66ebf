import { z } from 'zod';
import type { ChatRequest, Reply, ToolDeclaration, Usage } from '../chat.ts';

/** What a program is told of a reply. Reasoning stays on the host. */
export type Said = Pick<Reply, 'content' | 'calls' | 'cutOff'> & { usage: Usage };

/**
 * A request in Tackroom's own terms, and the way back. Only text and function declarations are carried
 * over, so no other field can reach a provider: not a model's name, and not a hosted tool by any name.
 */
export interface Exchange {
  request: ChatRequest;
  /** The reply as server-sent events. */
  events(said: Said): string;
}

/** The request asks for something that the provider would do on the agent's behalf, outside the sandbox. */
export class ForbiddenError extends Error {
  override readonly name = 'ForbiddenError';
}

export function hostedTool(name: string): ForbiddenError {
  return new ForbiddenError(
    `The tool ${JSON.stringify(name.slice(0, 80))} runs at the model's provider, out of reach of the egress policy. Use function tools only.`,
  );
}

const link = z.string().nullish();

const part = z.object({
  type: z.string(),
  text: z.string().nullish(),
  image_url: z.union([link, z.object({ url: link }).transform(({ url }) => url)]),
  file_url: link,
  file_id: link,
  file: z.object({ file_data: link, file_id: link }).nullish(),
});

export const contentSchema = z.union([z.string(), z.array(part)]).nullish();

export function textIn(content: z.infer<typeof contentSchema>): string {
  return Array.isArray(content) ? content.map(textOfPart).join('\n\n') : (content ?? '');
}

function textOfPart({ text, image_url, file_url, file_id, file }: z.infer<typeof part>): string {
  const sources = [image_url, file_url, file_id, file?.file_data, file?.file_id];
  const remote = sources.find((source) => source && !source.startsWith('data:'));
  if (remote) {
    throw new ForbiddenError(
      `The model's provider would fetch ${JSON.stringify(remote.slice(0, 200))}, out of reach of the egress policy. Send text only.`,
    );
  }
  return text ?? '[An attachment was left out: the model is sent text only.]';
}

export const functionSchema = z.object({
  name: z.string(),
  description: z.string().nullish(),
  parameters: z.record(z.string(), z.unknown()).nullish(),
});

export function declarationOf({
  name,
  description,
  parameters,
}: z.infer<typeof functionSchema>): ToolDeclaration {
  const { $schema, ...schema } = parameters ?? { type: 'object', properties: {} };
  return { name, description: description ?? '', parameters: schema };
}
