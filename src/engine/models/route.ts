import { InputError, messageOf } from '../errors.ts';
import { LastingOutageError, retryOutages } from '../retry.ts';
import { withFullStop } from '../text.pure.ts';
import { Watch } from './activity.ts';
import { blankTwin } from './blank.ts';
import {
  type ChatRequest,
  emptyReply,
  GarbledError,
  type Provider,
  RefusedError,
  type Reply,
  type Sign,
  type Usage,
} from './chat.ts';
import type { GatewayOptions } from './gateway.ts';
import { BadRequestError } from './http.ts';
import type { Profile } from './profile.pure.ts';
import { Queue } from './queue.ts';
import type { ConversationId, NewCall } from './recording.ts';
import { costOf, priceOf, type ProviderSettings, splitModel } from './settings.ts';
import { patienceFor, Stopwatch } from './stopwatch.ts';
import { tokensInMessage, tokensInRequest } from './tokens.ts';

const RETRIES = 5;
/** The second is waited out twice as long, in case the first was only slow. */
const SILENCES = 2;
const TWIN_TOKENS = 16;
const LOADING_POLL_MS = 1000;
const INSPECTION_MS = 10_000;

/** Sends a request as it stands, and pays for the reply. */
export type Send = (request: ChatRequest, timeLeftMs: number) => Promise<NewCall>;

/** The way to one provider: its queue, its retries and its prices. */
export class Route {
  readonly #queue: Queue;

  constructor(
    private readonly provider: Provider,
    private readonly settings: ProviderSettings,
    slots: number,
    private readonly options: Pick<GatewayOptions, 'store' | 'budget' | 'signal' | 'onNotice'>,
  ) {
    this.#queue = new Queue(settings.type === 'demo' ? provider : settings.url, slots);
  }

  to({ job, model }: ConversationId, profile: Profile): Send {
    return async (request, timeLeftMs) => {
      const watch = new Watch(this.options.store, job, model);
      const call = (sent: ChatRequest, maxOutput = sent.maxOutput ?? profile.maxOutput): Promise<NewCall> =>
        this.#queue.run(
          () => this.#call(splitModel(model).model, { ...profile, maxOutput }, sent, timeLeftMs, watch),
          this.options.signal,
        );
      try {
        return await call(request);
      } catch (error) {
        if (!(error instanceof BadRequestError)) throw error;
        // If this fails too, the set-up is at fault, and the study stops.
        await call(blankTwin(request), TWIN_TOKENS);
        throw new RefusedError(`${error.said}. It takes other requests of the same form.`);
      } finally {
        watch.end();
      }
    };
  }

  /** A name can come to mean other weights. A study that went on with those would mix two models. */
  async checkDigest(name: string, pinned: string): Promise<void> {
    const signal = AbortSignal.any([this.options.signal, AbortSignal.timeout(INSPECTION_MS)]);
    // A server that is away is met, and retried, by the first call.
    const digest = (await this.provider.inspect(splitModel(name).model, signal).catch(() => null))?.digest;
    if (digest === undefined || digest === pinned) return;
    throw new InputError(
      `${name} is no longer the model that this study began with: it was ${pinned}, and is now ${digest}. Serve the earlier one again, or start a new study.`,
    );
  }

  close(): Promise<void> {
    this.#queue.leave();
    return this.provider.close();
  }

  async #call(
    model: string,
    profile: Profile,
    request: ChatRequest,
    timeLeftMs: number,
    watch: Watch,
  ): Promise<NewCall> {
    const { budget, signal } = this.options;
    const { context, maxOutput } = profile;
    const patience = patienceFor(tokensInRequest(request), profile);
    // The slots of a local server share one processor, and its other jobs must not run this one out of time.
    const sharers = (): number => (profile.slots ? Math.max(1, this.#queue.active) : 1);
    let silences = 0;
    const attempt = async (): Promise<{ reply: Reply; ms: number }> => {
      budget.check();
      const started = performance.now();
      const stopwatch = new Stopwatch(patience * 2 ** silences, sharers);
      const onSign = (sign: Sign): void => {
        stopwatch.see(sign);
        watch.see(sign);
      };
      onSign({ phase: 'prefill' });
      const settled = new AbortController();
      this.#watchLoading(model, watch, onSign, settled.signal);
      try {
        const reply = await this.provider.chat(model, request, {
          signal: AbortSignal.any([signal, stopwatch.signal]),
          isLate: () => stopwatch.ms > timeLeftMs,
          context,
          maxOutput,
          onSign,
        });
        const unqueued = performance.now() - started - (reply.timing?.waitMs ?? 0);
        return { reply, ms: Math.max(0, Math.min(stopwatch.ms, unqueued)) };
      } catch (error) {
        if (stopwatch.signal.aborted && ++silences === SILENCES)
          throw new LastingOutageError(messageOf(error));
        if (!(error instanceof GarbledError)) throw error;
        return { reply: { ...emptyReply(), garbled: true }, ms: stopwatch.ms };
      } finally {
        stopwatch.stop();
        settled.abort();
      }
    };
    const { reply: said, ms } = await retryOutages(attempt, {
      retries: RETRIES,
      signal,
      onRetry: ({ message }, waitMs) => {
        watch.see({ phase: 'queued' });
        this.options.onNotice(`${withFullStop(message)} Trying again in ${waitMs / 1000} s.`);
      },
    });

    // No prompt is empty, so a count of 0 is one that the server did not make.
    const reply = said.usage?.input === 0 ? { ...said, usage: null } : said;
    const usage = reply.usage ?? estimateUsage(request, reply);
    const price = priceOf(this.settings, model);
    const usd = price && costOf(usage, price, reply.cacheWrites);
    budget.charge({ tokens: usage.input + usage.output, usd: usd ?? 0 });
    const generationMs = reply.timing?.generationMs ?? watch.generationMs;
    return { reply, usage, usd, ms: Math.round(ms), generationMs };
  }

  /** While a server is silent, it is asked whether that is because it is loading the model. */
  #watchLoading(model: string, watch: Watch, onSign: (sign: Sign) => void, settled: AbortSignal): void {
    let seenLoading = false;
    const isSilent = (): boolean => !settled.aborted && watch.phase !== 'generating';
    const look = async (): Promise<void> => {
      const loading = await this.provider.isLoading?.(model, settled).catch(() => false);
      if (!isSilent() || (!loading && !seenLoading)) return;
      seenLoading = true;
      onSign({ phase: loading ? 'loading' : 'prefill' });
      if (loading) timer.refresh();
    };
    const timer = setTimeout(() => void (isSilent() && look()), LOADING_POLL_MS);
    settled.addEventListener('abort', () => clearTimeout(timer));
  }
}

/** For a reply that came without counts, so that the budget still holds. The record marks it. */
function estimateUsage(request: ChatRequest, reply: Reply): Usage {
  return {
    input: tokensInRequest(request),
    output: tokensInMessage({ role: 'assistant', ...reply }),
    cached: 0,
  };
}
