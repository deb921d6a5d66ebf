import type Sqlite from 'better-sqlite3';
import { createRequire } from 'node:module';

export type Database = Sqlite.Database;

// Version 13 ships binaries that Electron can load too, but it crashes Node 20.
const DRIVER = Number(process.versions.napi) >= 10 ? 'better-sqlite3' : 'better-sqlite3-node20';

export function openDatabase(file: string, options: Sqlite.Options): Database {
  const Driver = createRequire(import.meta.url)(DRIVER) as typeof Sqlite;
  return new Driver(file, options);
}

export function isSqliteError(error: unknown, code: string): boolean {
  return error instanceof Error && 'code' in error && String(error.code).startsWith(`SQLITE_${code}`);
}
