import { seededRandom } from '../../src/engine/random.ts';

const [WIDTH, HIDDEN, ALIGNMENT] = [32, 64, 32];
const TYPES = { u32: 4, i32: 5, f32: 6, string: 8, array: 9 };

const CHATML =
  '{% for m in messages %}<|{{ m.role }}|>\n{{ m.content }}\n{% endfor %}{% if add_generation_prompt %}<|assistant|>\n{% endif %}';

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const f32 = (value: number) => Buffer.from(Float32Array.of(value).buffer);
const string = (text: string) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
const padded = (bytes: Buffer) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & (ALIGNMENT - 1))]);

const scalar = (value: string | number) =>
  typeof value === 'string'
    ? [u32(TYPES.string), string(value)]
    : Number.isInteger(value)
      ? [u32(TYPES.u32), u32(value)]
      : [u32(TYPES.f32), f32(value)];
const array = (type: number, items: Buffer[]) => [u32(TYPES.array), u32(type), u64(items.length), ...items];

/** A real Llama of one layer, with a token for each byte and seeded random weights. llama.cpp runs it, to nonsense. */
export function tinyGguf({ template = CHATML, seed = 'tiny' } = {}) {
  const bytes = Array.from(
    { length: 256 },
    (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
  );
  const tokens = ['<unk>', '<s>', '</s>', ...bytes, '▁'];
  const kinds = [2, 3, 3, ...bytes.map(() => 6), 1];
  const metadata = Object.entries({
    'general.architecture': scalar('llama'),
    'llama.context_length': scalar(8192),
    'llama.embedding_length': scalar(WIDTH),
    'llama.feed_forward_length': scalar(HIDDEN),
    'llama.block_count': scalar(1),
    'llama.attention.head_count': scalar(1),
    'llama.attention.layer_norm_rms_epsilon': scalar(1e-5),
    'tokenizer.ggml.model': scalar('llama'),
    'tokenizer.ggml.tokens': array(TYPES.string, tokens.map(string)),
    'tokenizer.ggml.token_type': array(TYPES.i32, kinds.map(u32)),
    'tokenizer.ggml.scores': array(
      TYPES.f32,
      tokens.map(() => f32(0)),
    ),
    ...(template && { 'tokenizer.chat_template': scalar(template) }),
  });
  const shapes = Object.entries({
    token_embd: [WIDTH, tokens.length],
    output_norm: [WIDTH],
    output: [WIDTH, tokens.length],
    'blk.0.attn_norm': [WIDTH],
    'blk.0.attn_q': [WIDTH, WIDTH],
    'blk.0.attn_k': [WIDTH, WIDTH],
    'blk.0.attn_v': [WIDTH, WIDTH],
    'blk.0.attn_output': [WIDTH, WIDTH],
    'blk.0.ffn_norm': [WIDTH],
    'blk.0.ffn_gate': [WIDTH, HIDDEN],
    'blk.0.ffn_up': [WIDTH, HIDDEN],
    'blk.0.ffn_down': [HIDDEN, WIDTH],
  });

  const random = seededRandom(seed);
  let offset = 0;
  const tensors = shapes.map(([name, shape]) => {
    const weights = Float32Array.from(
      { length: shape.reduce((a, b) => a * b) },
      () => 2 * random.random() - 1,
    );
    const info = [string(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset)];
    offset += weights.byteLength;
    return { info, data: Buffer.from(weights.buffer) };
  });
  const header = Buffer.concat([
    ...[Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(metadata.length)],
    ...metadata.flatMap(([key, value]) => [string(key), ...value]),
    ...tensors.flatMap(({ info }) => info),
  ]);
  return Buffer.concat([padded(header), ...tensors.map(({ data }) => data)]);
}
