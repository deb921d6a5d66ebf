import type { SandboxProvider } from './sandbox.ts';

export type SandboxPin =
  { type: 'docker'; image: string; imageId: string; endpoint: string } | { type: 'embedded' };

export interface SandboxSettings {
  type: 'auto' | 'docker' | 'embedded';
  image: string;
}

export interface ProviderOptions {
  /** The study's id. */
  owner: string;
  /** How many sandboxes to keep started ahead of need. */
  warm: number;
}

export async function openSandboxes(pin: SandboxPin, { warm }: ProviderOptions): Promise<SandboxProvider> {
  if (pin.type !== 'embedded') throw new Error('Only the embedded sandbox can be opened.');
  const [{ Pool }, { embeddedBackend }] = await Promise.all([import('./pool.ts'), import('./embedded.ts')]);
  return new Pool(embeddedBackend, warm);
}

export function resolveSandbox(
  settings: SandboxSettings,
  onProgress: (line: string) => void,
): Promise<SandboxPin> {
  if (settings.type === 'docker')
    return Promise.reject(new Error('Only the embedded sandbox can be opened.'));
  if (settings.type === 'auto') onProgress('Using the embedded sandbox.');
  return Promise.resolve({ type: 'embedded' });
}
