import { hashOf } from '../hash.ts';
import { putBlob, readText } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import type { ChatRequest, Message, Reply, ToolDeclaration, Usage } from './chat.ts';

export type Role = 'solver' | 'improver' | 'selector' | 'reflector' | 'judge';

/** Whose conversation it is. A job has one per round and per subagent. */
export interface ConversationId {
  job: string;
  name: string;
  role: Role;
  model: string;
}

export interface Call extends Reply {
  id: number;
  usage: Usage;
  /** Time with the server, less any wait in a queue or for a retry. */
  ms: number;
}

export interface NewCall {
  reply: Reply;
  usage: Usage;
  usd: number | null;
  ms: number;
}

interface CallRow {
  id: number;
  request_hash: string;
  reply: string;
  input_tokens: number;
  output_tokens: number;
  cached_tokens: number;
  ms: number;
}

/**
 * The stored side of one conversation. A request is kept as the messages in which it differs from the
 * one before, so a conversation costs its length and not its length squared.
 */
export class Recording {
  #position = -1;
  #messages: readonly Message[] = [];
  /** The hash of each prefix of `#messages`. */
  readonly #hashes: string[] = [];
  /** How many of `#messages` the store already has in their places. */
  #stored = 0;

  constructor(
    private readonly store: Store,
    private readonly id: ConversationId,
  ) {}

  /** Moves on to the next request, and returns the reply that was recorded for its position, if any. */
  next(request: ChatRequest): (Call & { drifted: boolean }) | null {
    this.#advance(request.messages);
    const row = this.store.get<CallRow>(
      'SELECT * FROM calls WHERE job = ? AND conversation = ? AND position = ?',
      this.id.job,
      this.id.name,
      this.#position,
    );
    if (!row) return null;

    const drifted = row.request_hash !== this.#hashes.at(-1);
    this.#stored = drifted ? 0 : this.#messages.length;
    const reply = JSON.parse(readText(this.store, row.reply)) as Omit<Reply, 'usage'>;
    const usage = { input: row.input_tokens, output: row.output_tokens, cached: row.cached_tokens };
    return { ...reply, id: row.id, usage, ms: row.ms, drifted };
  }

  /** Records the reply to the request last given to `next`. */
  save(request: ChatRequest, { reply, usage, usd, ms }: NewCall): Call {
    const { store } = this;
    const { usage: reported, ...said } = reply;
    const id = store.write(() => {
      const { lastInsertRowid } = store.run(
        `INSERT INTO calls (job, conversation, position, role, model, request_hash, request_length, tools, reply,
           input_tokens, output_tokens, cached_tokens, estimated, usd, ms)
         VALUES (@job, @name, @position, @role, @model, @hash, @length, @tools, @reply,
           @input, @output, @cached, @estimated, @usd, @ms)`,
        {
          ...this.id,
          ...usage,
          position: this.#position,
          hash: this.#hashes.at(-1),
          length: this.#messages.length,
          tools: putBlob(store, JSON.stringify(request.tools)),
          reply: putBlob(store, JSON.stringify(said)),
          estimated: Number(reported === null),
          usd,
          ms,
        },
      );
      this.#messages.slice(this.#stored).forEach(({ content, ...rest }, offset) => {
        store.run(
          'INSERT INTO call_messages (call, position, content, rest) VALUES (?, ?, ?, ?)',
          lastInsertRowid,
          this.#stored + offset,
          putBlob(store, content),
          putBlob(store, JSON.stringify(rest)),
        );
      });
      return Number(lastInsertRowid);
    });
    this.#stored = this.#messages.length;
    return { ...reply, id, usage, ms };
  }

  #advance(messages: readonly Message[]): void {
    let shared = 0;
    while (shared < messages.length && isSame(messages[shared], this.#messages[shared])) shared++;

    this.#hashes.length = shared;
    for (const message of messages.slice(shared)) {
      this.#hashes.push(hashOf((this.#hashes.at(-1) ?? '') + JSON.stringify(message)));
    }
    this.#stored = Math.min(this.#stored, shared);
    this.#messages = [...messages];
    this.#position++;
  }
}

function isSame(a: Message | undefined, b: Message | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** The exact request behind a recorded call. */
export function readRequest(store: Store, call: number): ChatRequest & { model: string } {
  const { model, tools } = store.one<{ model: string; tools: string }>(
    'SELECT model, tools FROM calls WHERE id = ?',
    call,
  );
  // For each place in the request, SQLite takes the bare columns from the latest call that set it.
  const rows = store.all<{ content: string; rest: string }>(
    `SELECT m.content, m.rest, max(earlier.position)
     FROM calls this
     JOIN calls earlier USING (job, conversation)
     JOIN call_messages m ON m.call = earlier.id
     WHERE this.id = ? AND earlier.position <= this.position AND m.position < this.request_length
     GROUP BY m.position ORDER BY m.position`,
    call,
  );
  return {
    model,
    tools: JSON.parse(readText(store, tools)) as ToolDeclaration[],
    messages: rows.map(
      ({ content, rest }) =>
        ({ ...JSON.parse(readText(store, rest)), content: readText(store, content) }) as Message,
    ),
  };
}
