export interface ScriptedMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  /** An assistant's tool calls, with `args` as JSON text. Empty for the other roles. */
  calls: { id: string; name: string; args: string }[];
}

export interface ScriptedRequest {
  model: string;
  messages: ScriptedMessage[];
  /** The names of the tools on offer. */
  tools: string[];
  /** By lower-case name. */
  headers: Record<string, string | string[] | undefined>;
  /** The request as it was sent. */
  body: string;
}

export interface ScriptedTurn {
  text?: string;
  reasoning?: string;
  /** A string in `args` is sent as it stands, so that it can be malformed. */
  calls?: { name: string; args: object | string }[];
  finish?: 'length';
}

export interface ScriptedFailure {
  status: number;
  error: string;
  headers?: Record<string, string>;
}

export type ScriptedReply = ScriptedTurn | ScriptedFailure;

/** Stands in for a model. If it throws, the server answers 500. */
export type Script = (request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>;
