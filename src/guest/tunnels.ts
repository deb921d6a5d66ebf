import { Duplex } from 'node:stream';
import { MIB, type TunnelMessage } from './protocol.ts';

/** How far a sender may run ahead of the reader. */
const WINDOW_BYTES = MIB / 2;
const CHUNK_BYTES = WINDOW_BYTES / 4;
/** Charged for each chunk, so that many small ones cannot hold more memory than a few large ones. */
const OVERHEAD_BYTES = 256;

type Send = (message: TunnelMessage, body?: Uint8Array) => void;

/** The connections that one channel carries. Host and guest each hold one of these. */
export class Tunnels {
  readonly #send: Send;
  readonly #open = new Map<number, Tunnel>();

  constructor(send: Send) {
    this.#send = send;
  }

  get size(): number {
    return this.#open.size;
  }

  /** This side's end of a connection. */
  add(id: number): Duplex {
    if (this.#open.has(id)) throw new Error('a connection that was opened twice');
    const tunnel = new Tunnel(id, this.#send);
    this.#open.set(id, tunnel);
    return tunnel.once('close', () => this.#open.delete(id));
  }

  /** Throws if the other side breaks the rules. What crossed a `close` on its way is dropped. */
  receive(message: TunnelMessage, body: Buffer): void {
    this.#open.get(message.tunnel)?.receive(message, body);
  }

  destroy(): void {
    for (const tunnel of this.#open.values()) tunnel.destroy();
  }
}

class Tunnel extends Duplex {
  readonly #id: number;
  readonly #send: Send;
  #credit = WINDOW_BYTES;
  /** Received, and not yet credited back to the sender. */
  #owed = 0;
  #waiting: { bytes: Buffer; done: () => void } | undefined;
  #peer: 'open' | 'ended' | 'closed' = 'open';

  constructor(id: number, send: Send) {
    super();
    this.#id = id;
    this.#send = send;
  }

  receive(message: TunnelMessage, body: Buffer): void {
    if (this.destroyed) return;
    if (message.event === 'credit') {
      this.#credit += message.bytes;
      this.#flush();
    } else if (message.event === 'close') {
      this.#peerClosed();
    } else if (this.#peer !== 'open') {
      throw new Error('data on a connection that had ended');
    } else if (message.event === 'end') {
      this.#peer = 'ended';
      this.push(null);
    } else {
      if (this.#owed >= WINDOW_BYTES || body.length > CHUNK_BYTES) throw new Error('data beyond its credit');
      this.#owed += body.length + OVERHEAD_BYTES;
      // A copy, since the body shares its memory with a header of any size.
      this.push(Buffer.from(body));
    }
  }

  override _read(): void {
    if (this.#owed < CHUNK_BYTES) return;
    this.#send({ tunnel: this.#id, event: 'credit', bytes: this.#owed });
    this.#owed = 0;
  }

  override _write(bytes: Buffer, _: string, done: () => void): void {
    this.#waiting = { bytes, done };
    this.#flush();
  }

  override _final(done: () => void): void {
    this.#send({ tunnel: this.#id, event: 'end' });
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    if (this.#peer !== 'closed') this.#send({ tunnel: this.#id, event: 'close' });
    done(error);
  }

  #flush(): void {
    const waiting = this.#waiting;
    if (!waiting) return;
    while (waiting.bytes.length > 0 && this.#peer !== 'closed') {
      if (this.#credit <= 0) return;
      const chunk = waiting.bytes.subarray(0, CHUNK_BYTES);
      waiting.bytes = waiting.bytes.subarray(CHUNK_BYTES);
      this.#credit -= chunk.length + OVERHEAD_BYTES;
      this.#send({ tunnel: this.#id, event: 'data' }, chunk);
    }
    this.#waiting = undefined;
    waiting.done();
  }

  /** What the peer sent before an orderly end is still delivered. */
  #peerClosed(): void {
    const unread = this.#peer === 'ended' && !this.readableEnded;
    this.#peer = 'closed';
    if (unread) this.once('end', () => this.destroy()).#flush();
    else this.destroy();
  }
}

/** One direction between two connections. When `from` goes, `to` sends what it holds and goes too. */
export function splice(from: Duplex, to: Duplex): void {
  from.on('error', () => {});
  from.once('close', () => to.end(() => to.destroy()));
  from.pipe(to);
}
