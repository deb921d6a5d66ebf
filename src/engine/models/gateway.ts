import type { Store } from '../store/store.ts';
import type { Budget } from './budget.ts';
import { type Conversation, converse } from './conversation.ts';
import type { Keys } from './keys.ts';
import type { Profile, Profiles } from './profile.pure.ts';
import { openProvider } from './providers.ts';
import { type ConversationId, Recording } from './recording.ts';
import { Route } from './route.ts';
import { concurrencyOf, type Providers, splitModel, statedProfile } from './settings.ts';

export type { Answer, Conversation } from './conversation.ts';

export interface GatewayOptions {
  store: Store;
  providers: Providers;
  /** By `provider/model`. A model that has none is taken as its provider's settings state it. */
  profiles?: Profiles;
  keys: Keys;
  budget: Budget;
  signal: AbortSignal;
  onNotice(line: string): void;
  /** Opens no provider and needs no key. A request that has no recorded reply is refused. */
  replayOnly?: boolean;
}

/** Every model call passes here. It holds the keys, queues, counts, enforces the budget and records. */
export class Gateway {
  readonly #routes = new Map<string, Route>();

  private constructor(private readonly options: GatewayOptions) {}

  static async open(options: GatewayOptions): Promise<Gateway> {
    const gateway = new Gateway(options);
    try {
      for (const [name, settings] of options.replayOnly ? [] : Object.entries(options.providers)) {
        const provider = await openProvider(name, settings, options.keys);
        const slots = concurrencyOf(name, options.providers, options.profiles);
        gateway.#routes.set(name, new Route(provider, settings, slots, options));
      }
      for (const [name, { digest }] of Object.entries(options.profiles ?? {})) {
        if (digest !== null) await gateway.#routes.get(splitModel(name).provider)?.checkDigest(name, digest);
      }
    } catch (error) {
      await gateway.close();
      throw error;
    }
    return gateway;
  }

  profileOf(name: string): Profile {
    const { provider, model } = splitModel(name);
    const settings = this.options.providers[provider];
    if (!settings) throw new Error(`No provider for ${name}`);
    return this.options.profiles?.[name] ?? statedProfile(settings, model);
  }

  conversation(id: ConversationId): Conversation {
    const { store, signal } = this.options;
    const profile = this.profileOf(id.model);
    const route = this.#routes.get(splitModel(id.model).provider);
    const send = route && route.to(id, profile);
    return converse({ recording: new Recording(store, id), profile, signal, send });
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#routes.values(), (route) => route.close()));
  }
}
