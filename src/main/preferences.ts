import { app } from 'electron';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

export const Theme = z.enum(['light', 'dark', 'system']);

const Preferences = z
  .object({
    bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
    maximized: z.boolean(),
    theme: Theme,
    dataDir: z.string(),
  })
  .partial();

type Preferences = z.infer<typeof Preferences>;

const file = (): string => join(app.getPath('userData'), 'window.json');

export function preferences(): Preferences {
  try {
    return Preferences.parse(JSON.parse(readFileSync(file(), 'utf8')));
  } catch {
    return {}; // The first launch.
  }
}

export function remember(changes: Preferences): void {
  mkdirSync(app.getPath('userData'), { recursive: true });
  writeFileSync(`${file()}.new`, JSON.stringify({ ...preferences(), ...changes }));
  renameSync(`${file()}.new`, file());
}
