import { z } from 'zod';
import type { ToolDeclaration } from '../../models/chat.ts';
import { SandboxFileError } from '../../sandbox/sandbox.ts';
import type { Mark } from '../../trajectory/step.pure.ts';
import type { Workplace } from '../executor.ts';

export interface ToolResult {
  output: string;
  failed?: boolean;
  marks?: Mark[];
  /** The call answered the agent's whole question, so its run ends here. */
  final?: boolean;
}

export interface CallContext extends Workplace {
  /** The step that this call is. */
  seq: number;
  /** Names the call by its place in the conversation, which stays the same on replay. */
  place: string;
}

export interface Tool {
  declaration: ToolDeclaration;
  /** It may change files, so the working folder is compared afterwards. */
  writes: boolean;
  run(args: Record<string, unknown>, context: CallContext): Promise<ToolResult>;
}

interface Definition<Args> {
  name: string;
  description: string;
  args: z.ZodType<Args>;
  writes?: boolean;
  run(args: Args, context: CallContext): Promise<ToolResult> | ToolResult;
}

export function failure(output: string): ToolResult {
  return { output, failed: true };
}

/** Wrong arguments and missing files come back as results, for the model to read and mend. */
export function defineTool<Args>(definition: Definition<Args>): Tool {
  const { name, description, args: schema, writes = false } = definition;
  const { $schema, ...parameters } = z.toJSONSchema(schema, { io: 'input' });
  return {
    declaration: { name, description, parameters },
    writes,
    async run(args, context) {
      const parsed = schema.safeParse(args);
      if (!parsed.success) return failure(`Wrong arguments for ${name}:\n${z.prettifyError(parsed.error)}`);
      try {
        return await definition.run(parsed.data, context);
      } catch (error) {
        if (error instanceof SandboxFileError) return failure(error.message);
        throw error;
      }
    },
  };
}
