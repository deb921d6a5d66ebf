import { InputError } from '../errors.ts';
import { withFullStop } from '../text.pure.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, as the model wrote it. */
  args: string;
}

/** Null unless they are a JSON object. */
export function parseArguments(args: string): Record<string, unknown> | null {
  try {
    const parsed: unknown = JSON.parse(args || '{}');
    return typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed) ? { ...parsed } : null;
  } catch {
    return null;
  }
}

export interface Image {
  mediaType: string;
  base64: string;
}

export type Message =
  | { role: 'system'; content: string }
  | { role: 'user'; content: string; images?: Image[] }
  | { role: 'assistant'; content: string; reasoning: string; calls: ToolCall[]; carried?: unknown }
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
  /** JSON Schema that the reply's text is held to, where the server can do that. */
  schema?: Record<string, unknown>;
  /** These take the place of the provider's settings. */
  temperature?: number;
  maxOutput?: number;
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
  /** The reply ran over the output limit or out of time, so its last call may be incomplete. */
  cutOff: boolean;
  /** Null when the server reported none. */
  usage: Usage | null;
  /** The input tokens that went into a cache which charges for them. */
  cacheWrites?: number;
  /** As the server measured it. */
  timing?: Timing;
  /** What the provider needs to send this reply back as history, such as the signatures of its thoughts. */
  carried?: unknown;
  /** The text as the model wrote it, if calls were read out of it. */
  written?: string;
  /** How many of the calls came as text, although the server should have parsed them. */
  recovered?: number;
  /** The model began a call that could not be read. Its text is then no final answer. */
  garbled?: boolean;
  /** Says what was newly trimmed from the request to make it fit. */
  trimmed?: string;
}

export interface Timing {
  /** Loading the model, and waiting behind the server's other users. */
  waitMs: number;
  prefillMs: number;
  generationMs: number;
}

export function emptyReply(): Reply {
  return { content: '', reasoning: '', calls: [], cutOff: false, usage: null };
}

/** Word from a call that is under way. Each `generating` stands for about one token. */
export type Sign =
  | { phase: 'queued' | 'loading' | 'generating' }
  | { phase: 'prefill'; prompt?: { done: number; cached: number; total: number } };

export interface ChatOptions {
  signal: AbortSignal;
  /** Asked while the model writes; if so, the reply comes back cut off. Silence is never cut: it may be an outage. */
  isLate?(): boolean;
  /** In tokens, from the model's profile. */
  context?: number | null;
  maxOutput?: number | null;
  onSign?(sign: Sign): void;
}

export interface ModelInfo {
  id: string;
  bytes?: number;
  parameters?: number;
  /** The most that the model can take, which may be more than its server gives it. */
  context?: number;
}

/** What a server says of itself and of one model. Whatever it does not say is left out. */
export interface Facts {
  server?: string;
  digest?: string;
  parameters?: number;
  /** What else the server calls the model, such as the name of its file. */
  label?: string;
  /** How many requests it works on at once. */
  slots?: number;
  /** The size that the model is loaded with. */
  context?: number;
  /** The size to ask for, where each request sets its own. */
  wantedContext?: number;
  loaded?: boolean;
  tools?: boolean;
  reasoning?: boolean;
  warning?: string;
}

export interface PullProgress {
  status: string;
  /** In bytes. Both are 0 while the size is unknown. */
  completed: number;
  total: number;
}

/** One server's wire protocol. */
export interface Provider {
  /**
   * Throws `OutageError` for a failure worth retrying, `InputError` for a wrong key, address or model,
   * and `RefusedError` when the server turns down this one conversation.
   */
  chat(model: string, request: ChatRequest, options: ChatOptions): Promise<Reply>;
  listModels(signal: AbortSignal): Promise<ModelInfo[]>;
  inspect(model: string, signal: AbortSignal): Promise<Facts>;
  /** For a server that loads a model on demand, and says nothing meanwhile. */
  isLoading?(model: string, signal: AbortSignal): Promise<boolean>;
  close(): Promise<void>;
}

/** The server works but will not take this conversation, for example because it outgrew the context. */
export class RefusedError extends Error {
  override readonly name = 'RefusedError';
}

/** The conversation does not fit the model's context. */
export class OverflowError extends RefusedError {}

/** The server found a conversation too long before the model had said a word, although by its profile it fits. */
export class ShortContextError extends OverflowError {
  /** For a request that Tackroom itself wrote, this is a fault of the set-up, and no result. */
  asMistake(): InputError {
    return new InputError(
      `${withFullStop(this.message)} That was a first request, so the server has less context than this study counts on. ` +
        'Serve the model with more and resume, or give its provider the true context and start a new study.',
    );
  }
}

/** The server could not parse what the model wrote. That is the model's doing, and no outage. */
export class GarbledError extends RefusedError {}
