import type { ChatRequest, Message, ToolDeclaration } from '../../models/chat.ts';
import type { Answer, Conversation } from '../../models/gateway.ts';
import { clip, counted } from '../../text.pure.ts';
import type { Mark } from '../../trajectory/step.pure.ts';
import type { Workplace } from '../executor.ts';
import { DRIFT } from './calls.ts';

const RUNAWAY_LIMIT = 2000;

export interface Opening {
  /** Names its conversation within the job. */
  name: string;
  system: string;
  /** The hooks that had a hand in `system`. */
  systemMarks?: Mark[];
  prompt: string;
  /** The skills whose text is in `prompt`. */
  promptMarks?: Mark[];
  /** For a subagent, the step that started it. */
  parent?: number;
}

/** An agent's conversation with its model. It charges each reply, and records what the agent is told. */
export class Dialogue {
  readonly messages: Message[] = [];
  readonly #conversation: Conversation;
  #drifted = false;

  constructor(
    private readonly opening: Opening,
    private readonly workplace: Workplace,
  ) {
    this.#conversation = workplace.converse(opening.name);
    this.tell('system', opening.system, opening.systemMarks);
    this.tell('user', opening.prompt, opening.promptMarks);
  }

  tell(role: 'system' | 'user', content: string, marks?: Mark[]): void {
    this.messages.push({ role, content });
    this.workplace.recorder.add({ kind: role, parent: this.opening.parent, text: content, marks });
  }

  notice(text: string): void {
    this.workplace.recorder.add({ kind: 'notice', parent: this.opening.parent, text });
  }

  /** One turn. The reply joins the conversation. */
  async ask(tools: readonly ToolDeclaration[]): Promise<Answer> {
    const answer = await this.#send({ messages: this.messages, tools });
    this.workplace.allowance.chargeTurn(answer.ms);
    this.messages.push(historyOf(answer));
    return answer;
  }

  /** A question that takes no turn, and that the model will not remember. It gets its likeliest answer. */
  async askAside(content: string, schema: ChatRequest['schema']): Promise<Answer> {
    const messages: Message[] = [...this.messages, { role: 'user', content }];
    const answer = await this.#send({ messages, tools: [], schema, temperature: 0 });
    this.workplace.allowance.charge(answer.ms);
    return answer;
  }

  async #send(request: ChatRequest): Promise<Answer> {
    const answer = await this.#conversation.ask(request, this.workplace.allowance.msLeft);
    if (answer.drifted && !this.#drifted) this.notice(DRIFT);
    this.#drifted ||= answer.drifted;
    if (answer.trimmed) this.notice(answer.trimmed);
    if (answer.recovered)
      this.notice(`Recovered ${counted(answer.recovered, 'call')} that the model wrote as text.`);
    return answer;
  }
}

function historyOf({ content, reasoning, calls, cutOff }: Answer): Message {
  // A reply that ran to the limit was usually going round in circles, and would do so again if shown it all.
  const kept = (text: string): string => (cutOff ? clip(text, RUNAWAY_LIMIT) : text);
  return { role: 'assistant', content: kept(content), reasoning: kept(reasoning), calls };
}
