import type { ChatRequest, Reply, Sign } from '../chat.ts';

/** What a model's process is started with. */
export interface Launch {
  /** The entry file of node-llama-cpp. */
  runtime: string;
  file: string;
  /** An empty folder for saved prompts. The process removes it when it ends. */
  scratch: string;
  context?: number;
  slots?: number;
}

export interface Loaded {
  /** `CPU`, or the kind of GPU. */
  device: string;
  context: number;
  slots: number;
  parameters: number;
  /** Its name and size, as the file gives them. */
  label: string;
  /** Its template can describe tools. */
  tools: boolean;
}

export interface Question {
  request: ChatRequest;
  maxOutput: number | null;
  think: boolean;
}

/** `stop` ends a reply where it is. */
export type ToWorker = { kind: 'ask'; id: number; question: Question } | { kind: 'stop'; id: number };

/** Whose fault it is: the conversation's length, the model's file or its template, or the runtime's. */
export type Fault = 'overflow' | 'input' | 'outage';

export type FromWorker =
  | { kind: 'loaded'; loaded: Loaded }
  | { kind: 'sign'; id: number; sign: Sign }
  | { kind: 'reply'; id: number; reply: Reply }
  /** Without an id, the model did not load. */
  | { kind: 'failure'; id?: number; fault: Fault; message: string };
