import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// The package resolves itself by name, which gives the same root from src/ and from a bundle.
const root = dirname(createRequire(import.meta.url).resolve('tackroom/package.json'));

export function resourcePath(...segments: string[]): string {
  return join(root, 'resources', ...segments);
}

export function builtPath(...segments: string[]): string {
  return join(root, 'dist', ...segments);
}
