import { LIMITS } from './protocol.ts';

const HALF = LIMITS.outputBytes / 2;

/** Keeps the start and the end of a stream of any length. */
export class Output {
  readonly #start: Uint8Array[] = [];
  #end: Uint8Array[] = [];
  #endBytes = 0;
  #total = 0;

  add(chunk: Uint8Array): void {
    const room = Math.max(0, HALF - this.#total);
    this.#total += chunk.length;
    if (room > 0) this.#start.push(chunk.subarray(0, room));
    if (room >= chunk.length) return;

    this.#end.push(chunk.subarray(room));
    this.#endBytes += chunk.length - room;
    if (this.#endBytes > 4 * HALF) {
      this.#end = [this.#lastHalf()];
      this.#endBytes = HALF;
    }
  }

  text(): string {
    const cut = this.#total - LIMITS.outputBytes;
    const notice = cut > 0 ? `\n[${cut} of ${this.#total} bytes cut]\n` : '';
    return Buffer.concat([...this.#start, Buffer.from(notice), this.#lastHalf()]).toString();
  }

  #lastHalf(): Buffer {
    return Buffer.concat(this.#end).subarray(-HALF);
  }
}
