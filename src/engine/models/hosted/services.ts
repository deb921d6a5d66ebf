import type { LanguageModelV3 } from '@ai-sdk/provider';
import { z } from 'zod';
import type { ModelInfo } from '../chat.ts';
import type { Server } from '../http.ts';
import { PROVIDER_DEFAULTS } from '../provider-types.pure.ts';
import type { ServerSettings } from '../settings.ts';

export type HostedType = 'gemini' | 'anthropic' | 'vertex';

/** What sets one hosted service apart. Its library is loaded at the first call. */
interface Service {
  headers(key: string): Record<string, string>;
  model(id: string, server: Server, settings: ServerSettings): Promise<LanguageModelV3>;
  list(server: Server, signal: AbortSignal): Promise<ModelInfo[]>;
}

const geminiModels = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      inputTokenLimit: z.int().optional(),
      supportedGenerationMethods: z.array(z.string()).default([]),
    }),
  ),
});

const anthropicModels = z.object({
  data: z.array(
    z.object({ id: z.string(), max_input_tokens: z.int().positive().optional().catch(undefined) }),
  ),
});

function connection({ endpoint, fetch }: Server): {
  apiKey?: string;
  baseURL: string;
  fetch: Server['fetch'];
} {
  return { apiKey: endpoint.key?.value, baseURL: endpoint.url, fetch };
}

export const SERVICES: Record<HostedType, Service> = {
  gemini: {
    headers: (key) => ({ 'x-goog-api-key': key }),
    model: async (id, server) =>
      (await import('@ai-sdk/google')).createGoogleGenerativeAI(connection(server))(id),
    list: async (server, signal) =>
      (await server.json({ path: '/models?pageSize=1000', signal }, geminiModels)).models
        .filter((model) => model.supportedGenerationMethods.includes('generateContent'))
        .map(({ name, inputTokenLimit }) => ({
          id: name.replace(/^models\//, ''),
          context: inputTokenLimit,
        })),
  },
  anthropic: {
    headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
    model: async (id, server) => (await import('@ai-sdk/anthropic')).createAnthropic(connection(server))(id),
    list: async (server, signal) =>
      (await server.json({ path: '/models?limit=1000', signal }, anthropicModels)).data.map(
        ({ id, max_input_tokens }) => ({ id, context: max_input_tokens }),
      ),
  },
  vertex: {
    headers: (key) => ({ 'x-goog-api-key': key }),
    async model(id, server, { url, project, location = 'global' }) {
      // The library works the usual address out from the project and the location.
      const baseURL = url === PROVIDER_DEFAULTS.vertex.url ? undefined : url;
      const options = { ...connection(server), baseURL, project, location };
      return id.startsWith('claude') && project
        ? (await import('@ai-sdk/google-vertex/anthropic')).createVertexAnthropic(options)(id)
        : (await import('@ai-sdk/google-vertex')).createVertex(options)(id);
    },
    // It has no list of the models that a key or a project may call.
    list: () => Promise.resolve([]),
  },
};
