import pLimit, { type LimitFunction } from 'p-limit';
import { retryOutages } from '../retry.ts';
import type { Store } from '../store/store.ts';
import type { Budget } from './budget.ts';
import type { ChatRequest, Provider, Reply, Usage } from './chat.ts';
import type { Keys } from './keys.ts';
import { openProvider } from './providers.ts';
import { type Call, type ConversationId, type NewCall, Recording } from './recording.ts';
import { concurrencyOf, costOf, type Price, priceOf, type Providers, splitModel } from './settings.ts';

const RETRIES = 5;
const CHARACTERS_PER_TOKEN = 4;

export interface Answer extends Call {
  /** It was replayed from the record, although the request is no longer the one it answered. */
  drifted: boolean;
}

export interface Conversation {
  /** Replays the recorded reply at this position if there is one, and asks the model otherwise. */
  ask(request: ChatRequest, timeLeftMs: number): Promise<Answer>;
}

export interface GatewayOptions {
  store: Store;
  providers: Providers;
  keys: Keys;
  budget: Budget;
  signal: AbortSignal;
  onNotice(line: string): void;
}

interface Route {
  provider: Provider;
  queue: LimitFunction;
  price: Price | null;
}

/** Every model call passes here. It holds the keys, queues, counts, enforces the budget and records. */
export class Gateway {
  private constructor(
    private readonly options: GatewayOptions,
    private readonly routes: ReadonlyMap<string, Route>,
  ) {}

  static async open(options: GatewayOptions): Promise<Gateway> {
    const routes = new Map<string, Route>();
    const gateway = new Gateway(options, routes);
    try {
      for (const [name, settings] of Object.entries(options.providers)) {
        const provider = await openProvider(name, settings, options.keys);
        routes.set(name, { provider, queue: pLimit(concurrencyOf(settings)), price: priceOf(settings) });
      }
    } catch (error) {
      await gateway.close();
      throw error;
    }
    return gateway;
  }

  conversation(id: ConversationId): Conversation {
    const { provider, model } = splitModel(id.model);
    const route = this.routes.get(provider);
    if (!route) throw new Error(`No provider for ${id.model}`);
    const recording = new Recording(this.options.store, id);

    return {
      ask: async (request, timeLeftMs) => {
        this.options.signal.throwIfAborted();
        const recorded = recording.next(request);
        if (recorded) return recorded;
        const call = await route.queue(() => this.#call(route, model, request, timeLeftMs));
        return { ...recording.save(request, call), drifted: false };
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.routes.values(), ({ provider }) => provider.close()));
  }

  async #call({ provider, price }: Route, model: string, request: ChatRequest, ms: number): Promise<NewCall> {
    const { budget, signal } = this.options;
    let started = 0;
    const reply = await retryOutages(
      () => {
        budget.check();
        started = performance.now();
        return provider.chat(model, request, { signal, deadline: started + ms });
      },
      {
        retries: RETRIES,
        signal,
        onRetry: ({ message }, waitMs) =>
          this.options.onNotice(`${message}. Trying again in ${waitMs / 1000} s.`),
      },
    );
    const usage = reply.usage ?? estimateUsage(request, reply);
    const usd = price && costOf(usage, price);
    budget.charge({ tokens: usage.input + usage.output, usd: usd ?? 0 });
    return { reply, usage, usd, ms: Math.round(performance.now() - started) };
  }
}

/** For a reply that came without counts, so that the budget still holds. The record marks it. */
function estimateUsage(request: ChatRequest, { content, reasoning, calls }: Reply): Usage {
  const tokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);
  return { input: tokens(request), output: tokens([content, reasoning, calls]), cached: 0 };
}
