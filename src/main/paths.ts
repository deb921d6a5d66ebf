// Not engine/paths.ts: electron-vite declares a `require` of its own in any bundle that uses the name.
import { join } from 'node:path';

const dist = join(import.meta.dirname, '..');

export const CLI = join(dist, 'cli.js');
export const PRELOAD = join(dist, 'preload', 'index.cjs');
export const ICON = join(dist, '..', 'resources', 'icon.png');
