import { randomInt } from 'node:crypto';
import pLimit, { type LimitFunction } from 'p-limit';
import { emptyReply, OverflowError, type Reply, type Sign } from '../chat.ts';
import { readValue } from '../dialect/literal.ts';
import type { Sampling, Sequence } from './llama.ts';
import { BATCH_TOKENS, type LoadedModel } from './load.ts';
import { PromptCache } from './prompt-cache.ts';
import type { Question } from './protocol.ts';

/** For a file that does not say how its makers sample it. */
const USUAL_SAMPLING = { temp: 0.6, top_k: 40, top_p: 0.95 };

interface Progress {
  /** Ends the reply where it is. */
  stop: AbortSignal;
  onSign(sign: Sign): void;
}

interface Slot {
  sequence: Sequence;
  index: number;
  busy: boolean;
}

/** Answers questions with a loaded model, as many at once as it has slots. */
export class Generator {
  readonly #slots: Slot[];
  readonly #cache: PromptCache;
  readonly #waiting: LimitFunction;
  /** Prompts are read one at a time, so that each can start from those before it. */
  readonly #reading = pLimit(1);
  /** Releases the slots that wait to write their next token. */
  readonly #ready: (() => void)[] = [];

  constructor(
    private readonly loaded: LoadedModel,
    scratch: string,
  ) {
    this.#slots = loaded.sequences.map((sequence, index) => ({ sequence, index, busy: false }));
    this.#cache = new PromptCache(loaded.sequences, scratch);
    this.#waiting = pLimit(this.#slots.length);
  }

  answer(question: Question, progress: Progress): Promise<Reply> {
    return this.#waiting(async () => {
      // The lowest free slot, since only neighbours are evaluated together.
      const slot = this.#slots.find(({ busy }) => !busy);
      if (!slot) throw new Error('Every slot is busy');
      slot.busy = true;
      try {
        return await this.#answerIn(slot, question, progress);
      } finally {
        slot.busy = false;
        this.#stepIfAllReady();
      }
    });
  }

  /** Slots write in step, since one batch of eight tokens takes half the time of eight batches. */
  #nextStep(): Promise<void> {
    return new Promise((resolve) => {
      this.#ready.push(resolve);
      this.#stepIfAllReady();
    });
  }

  #stepIfAllReady(): void {
    if (this.#ready.length < this.#slots.filter(({ busy }) => busy).length) return;
    for (const release of this.#ready.splice(0)) release();
  }

  async #answerIn(slot: Slot, question: Question, progress: Progress): Promise<Reply> {
    const { model, loaded } = this.loaded;
    const { text, tokens: prompt } = this.#promptOf(question);
    const room = Math.min(question.maxOutput ?? Infinity, loaded.context - prompt.length - 1);
    if (room < 1) {
      throw new OverflowError(
        `The prompt has ${prompt.length} tokens, and the model's context holds ${loaded.context}.`,
      );
    }
    const sampling = await this.#samplingFor(question);
    const { cached, prefillMs } = await this.#reading(() => this.#read(slot, prompt.slice(0, -1), progress));

    await this.#nextStep();
    const started = performance.now();
    const output: number[] = [];
    let cutOff = progress.stop.aborted;
    const options = { ...sampling, evaluationPriority: slot.index };
    for await (const token of cutOff ? [] : slot.sequence.evaluate(prompt.slice(-1), options)) {
      output.push(token);
      progress.onSign({ phase: 'generating' });
      // The runtime's grammars go on with blank lines after the value.
      if (question.request.schema && this.#isWholeValue(output)) break;
      cutOff = output.length === room || progress.stop.aborted;
      if (cutOff) break;
      await this.#nextStep();
    }
    // Some templates open the model's thinking for it.
    const opened = /<think>\s*$/.test(text) ? '<think>' : '';
    return {
      ...emptyReply(),
      content: opened + model.detokenize(output, true),
      cutOff,
      usage: { input: prompt.length, output: output.length, cached },
      timing: { waitMs: 0, prefillMs, generationMs: performance.now() - started },
    };
  }

  #promptOf({ request, think }: Question): { text: string; tokens: number[] } {
    const { model, render } = this.loaded;
    const { bos, bosString, eosString, shouldPrependBosToken } = model.tokens;
    const text = render(request, {
      bos_token: bosString ?? '',
      eos_token: eosString ?? '',
      // A grammar leaves no room to think.
      enable_thinking: think && !request.schema,
    });
    const tokens = model.tokenize(text, true);
    const lacksBos = shouldPrependBosToken && bos !== null && tokens[0] !== bos;
    return { text, tokens: lacksBos ? [bos, ...tokens] : tokens };
  }

  async #samplingFor({ request: { schema, temperature } }: Question): Promise<Sampling> {
    const { runtime, llama, model } = this.loaded;
    const { temp, top_k, top_p } = { ...USUAL_SAMPLING, ...model.fileInfo.metadata.general.sampling };
    const grammar = schema && (await llama.createGrammarForJsonSchema(schema));
    return {
      temperature: temperature ?? temp,
      topK: top_k,
      topP: top_p,
      // The runtime's own seed is the time in seconds, which would make sibling rollouts identical.
      seed: randomInt(2 ** 31),
      grammarEvaluationState: grammar && new runtime.LlamaGrammarEvaluationState({ model, grammar }),
    };
  }

  async #read(
    { sequence, index }: Slot,
    prompt: number[],
    progress: Progress,
  ): Promise<{ cached: number; prefillMs: number }> {
    const started = performance.now();
    const cached = await this.#cache.restore(sequence, prompt);
    for (let done = cached; done < prompt.length && !progress.stop.aborted; done += BATCH_TOKENS) {
      progress.onSign({ phase: 'prefill', prompt: { done, cached, total: prompt.length } });
      await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(done, done + BATCH_TOKENS), {
        evaluationPriority: index,
      });
    }
    return { cached, prefillMs: performance.now() - started };
  }

  #isWholeValue(output: readonly number[]): boolean {
    const { model } = this.loaded;
    return (
      model.detokenize(output.slice(-1), true).includes('}') &&
      readValue(model.detokenize(output, true), 0) !== null
    );
  }
}
