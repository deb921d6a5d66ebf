import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';

/** A folder as the user types it, which may be relative or start with `~`. It comes out absolute. */
export const typedFolder = z
  .string()
  .trim()
  .min(1, 'Name a folder.')
  .transform((typed) => resolve(typed.replace(/^~(?=$|[\\/])/, homedir)));
