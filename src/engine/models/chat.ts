export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, as the model wrote it. */
  args: string;
}

export type Message =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; reasoning: string; calls: ToolCall[] }
  | { role: 'tool'; content: string; callId: string; name: string };

export interface ToolDeclaration {
  name: string;
  description: string;
  /** JSON Schema. Kept flat, since nested schemas break some chat templates. */
  parameters: Record<string, unknown>;
}

export interface ChatRequest {
  messages: readonly Message[];
  tools: readonly ToolDeclaration[];
}

/** Token counts as the server gave them. `input` includes `cached`. */
export interface Usage {
  input: number;
  output: number;
  cached: number;
}

export interface Reply {
  content: string;
  reasoning: string;
  calls: ToolCall[];
  /** The reply ran into the output limit or the deadline, so its last call may be incomplete. */
  cutOff: boolean;
  /** Null when the server reported none. */
  usage: Usage | null;
}

export interface ChatOptions {
  signal: AbortSignal;
  /**
   * On the clock of `performance.now()`. A reply still being written then comes back cut off. Silence is
   * never cut, since it may be an outage and must not use up an agent's time.
   */
  deadline: number;
}

/** One server's wire protocol. */
export interface Provider {
  /**
   * Throws `OutageError` for a failure worth retrying, `InputError` for a wrong key, address or model,
   * and `RefusedError` when the server turns down this one conversation.
   */
  chat(model: string, request: ChatRequest, options: ChatOptions): Promise<Reply>;
  listModels(signal: AbortSignal): Promise<string[]>;
  close(): Promise<void>;
}

/** The server works but will not take this conversation, for example because it outgrew the context. */
export class RefusedError extends Error {
  override readonly name = 'RefusedError';
}
