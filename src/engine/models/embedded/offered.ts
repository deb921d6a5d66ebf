const GB = 1e9;

export interface OfferedModel {
  /** The part of its name after `embedded/`. */
  id: string;
  repository: string;
  quantization: string;
  /** The size of its file, roughly. */
  bytes: number;
  /** The least memory in which it runs well beside a study's sandboxes. */
  memory: number;
}

const gemma = (size: string, bytes: number, memory: number): OfferedModel => ({
  id: `gemma4:${size.toLowerCase().replace(/-.*/, '')}`,
  // node-llama-cpp's author publishes these for it, and they need no account.
  repository: `giladgd/gemma-4-${size}-it-GGUF`,
  quantization: 'Q4_K_M',
  bytes: bytes * GB,
  memory: memory * GB,
});

/** From the smallest up. */
export const OFFERED_MODELS: readonly OfferedModel[] = [
  gemma('E2B', 3.4, 7),
  gemma('E4B', 5.3, 15),
  gemma('12B', 7.4, 24),
  gemma('26B-A4B', 17, 46),
];
