/** What the first bytes through a tunnel are. A hello lists the names in its SNI. */
export type Opening = 'incomplete' | 'not-tls' | 'malformed' | { serverNames: string[] };

const HANDSHAKE = 22;
const RECORD_TYPES = [20, 21, HANDSHAKE, 23, 24];
const RECORD_HEADER_BYTES = 5;
const CLIENT_HELLO = 1;
const SERVER_NAME = 0;
/** Real hellos, with post-quantum keys and a session ticket, stay far below this. */
const MAX_BYTES = 32 * 1024;
const MAX_RECORDS = 64;

/** A hello may be spread over several records, and those over any number of packets (RFC 8446, 5.1). */
export function readOpening(bytes: Buffer): Opening {
  if (!RECORD_TYPES.includes(bytes[0] ?? HANDSHAKE)) return 'not-tls';

  let message = Buffer.alloc(0);
  for (let at = 0, records = 0; at + RECORD_HEADER_BYTES <= bytes.length; records++) {
    if (bytes[at] !== HANDSHAKE || records === MAX_RECORDS) return 'malformed';
    const end = at + RECORD_HEADER_BYTES + bytes.readUInt16BE(at + 3);
    if (end > bytes.length) break;
    message = Buffer.concat([message, bytes.subarray(at + RECORD_HEADER_BYTES, end)]);
    if (message.length >= 4 && message.length >= 4 + message.readUIntBE(1, 3)) return readHello(message);
    at = end;
  }
  return bytes.length > MAX_BYTES ? 'malformed' : 'incomplete';
}

function readHello(message: Buffer): Opening {
  try {
    const handshake = new Reader(message);
    if (handshake.number(1) !== CLIENT_HELLO) return 'malformed';
    const hello = handshake.vector(3);
    // The version and random; then the session id, cipher suites and compression methods.
    hello.take(34);
    for (const lengthBytes of [1, 2, 1]) hello.vector(lengthBytes);

    const serverNames: string[] = [];
    for (const extensions = hello.done ? hello : hello.vector(2); !extensions.done;) {
      const [type, data] = [extensions.number(2), extensions.vector(2)];
      if (type !== SERVER_NAME) continue;
      for (const names = data.vector(2); !names.done;) {
        names.take(1);
        serverNames.push(names.take(names.number(2)).toString('latin1'));
      }
    }
    return { serverNames };
  } catch {
    return 'malformed';
  }
}

class Reader {
  #rest: Buffer;

  constructor(bytes: Buffer) {
    this.#rest = bytes;
  }

  get done(): boolean {
    return this.#rest.length === 0;
  }

  take(count: number): Buffer {
    if (count > this.#rest.length) throw new RangeError('a length runs past the end');
    const taken = this.#rest.subarray(0, count);
    this.#rest = this.#rest.subarray(count);
    return taken;
  }

  number(bytes: number): number {
    return this.take(bytes).readUIntBE(0, bytes);
  }

  /** A length of that many bytes, and what it counts. */
  vector(lengthBytes: number): Reader {
    return new Reader(this.take(this.number(lengthBytes)));
  }
}
