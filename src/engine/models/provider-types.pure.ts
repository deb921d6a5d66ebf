export const PROVIDER_TYPES = [
  'embedded',
  'ollama',
  'llamacpp',
  'lmstudio',
  'openai',
  'gemini',
  'anthropic',
  'vertex',
] as const;

export type ProviderType = (typeof PROVIDER_TYPES)[number];

export interface ProviderDefaults {
  title: string;
  /** A type that has a usual address is also a provider's name, which needs no block. */
  url?: string;
  keyEnv?: string;
}

export const PROVIDER_DEFAULTS: Record<ProviderType, ProviderDefaults> = {
  // It listens nowhere. The address only tells it from other providers, and says that it is local.
  embedded: { title: 'Embedded', url: 'embedded://localhost' },
  ollama: { title: 'Ollama', url: 'http://127.0.0.1:11434' },
  llamacpp: { title: 'llama.cpp', url: 'http://127.0.0.1:8080/v1' },
  lmstudio: { title: 'LM Studio', url: 'http://127.0.0.1:1234/v1' },
  openai: { title: 'OpenAI-compatible' },
  gemini: {
    title: 'Gemini',
    url: 'https://generativelanguage.googleapis.com/v1beta',
    keyEnv: 'GEMINI_API_KEY',
  },
  anthropic: { title: 'Anthropic', url: 'https://api.anthropic.com/v1', keyEnv: 'ANTHROPIC_API_KEY' },
  vertex: { title: 'Vertex AI', url: 'https://aiplatform.googleapis.com', keyEnv: 'GOOGLE_VERTEX_API_KEY' },
};
