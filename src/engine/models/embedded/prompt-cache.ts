import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from '../../collections.pure.ts';
import type { Sequence } from './llama.ts';

/** Fewer tokens than these are read again sooner than a state is copied, or are not worth a file. */
const MIN_COPIED = 24;
const MIN_SAVED = 200;
const MAX_SAVED_BYTES = 2 * 2 ** 30;

interface Saved {
  tokens: readonly number[];
  path: string;
  bytes: number;
}

function sharedPrefix(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * Lets a slot begin from whatever the model has already read: in that slot, in another, or in a state that was
 * saved when its slot was taken over. So sibling jobs pay once for the prefix that they share.
 */
export class PromptCache {
  /** The most recently used is last. */
  #saved: Saved[] = [];
  #files = 0;

  constructor(
    private readonly sequences: readonly Sequence[],
    private readonly folder: string,
  ) {}

  /** Leaves in `target` the longest known prefix of `prompt`, and returns its length. One call at a time. */
  async restore(target: Sequence, prompt: readonly number[]): Promise<number> {
    const own = sharedPrefix(target.contextTokens, prompt);
    const others = this.sequences.filter((sequence) => sequence !== target);
    const sources = [
      ...this.#saved.map((saved) => ({ tokens: saved.tokens, saved, sequence: null })),
      ...others.map((sequence) => ({ tokens: sequence.contextTokens, saved: null, sequence })),
    ];
    const longest = (tokens: readonly number[]): number =>
      Math.max(0, ...sources.map((source) => sharedPrefix(source.tokens, tokens)));

    const lost = target.contextTokens.length - Math.max(own, longest(target.contextTokens));
    if (lost >= MIN_SAVED) this.#saved.push(await this.#save(target));

    const known = longest(prompt);
    const best = sources.find(({ tokens }) => sharedPrefix(tokens, prompt) === known);
    if (best && known >= own + MIN_COPIED) {
      const state = best.saved ?? (await this.#save(best.sequence));
      await target.loadStateFromFile(state.path, { acceptRisk: true });
      if (best.saved) this.#saved = [...this.#saved.filter((saved) => saved !== state), state];
      else await rm(state.path);
    }
    await this.#evict();

    const end = target.contextTokens.length;
    const shared = sharedPrefix(target.contextTokens, prompt);
    // A state that lacks its beginning can be extended, but not wound back.
    const kept = shared < end && target.stateCellsStartIndex > 0 ? 0 : shared;
    if (kept < end) await target.eraseContextTokenRanges([{ start: kept, end }]);
    return kept;
  }

  async #save(sequence: Sequence): Promise<Saved> {
    const path = join(this.folder, `${this.#files++}.state`);
    const { fileSize } = await sequence.saveStateToFile(path);
    return { tokens: sequence.contextTokens, path, bytes: fileSize };
  }

  async #evict(): Promise<void> {
    while (sum(this.#saved.map(({ bytes }) => bytes)) > MAX_SAVED_BYTES) {
      const oldest = this.#saved.shift();
      if (oldest) await rm(oldest.path);
    }
  }
}
