import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// The package resolves itself by name, which gives the same root from src/ and from a bundle.
const require = createRequire(import.meta.url);
const root = dirname(require.resolve('tackroom/package.json'));

export const VERSION = (require('tackroom/package.json') as { version: string }).version;

export function resourcePath(...segments: string[]): string {
  return join(root, 'resources', ...segments);
}

export function builtPath(...segments: string[]): string {
  return join(root, 'dist', ...segments);
}
