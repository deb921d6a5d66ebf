import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS } from '../../src/engine/store/migrations/index.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { cli } from '../support/cli.ts';
import { tempDir } from '../support/temp.ts';

/** Sentences and intervals that are worked out anew, which a later version may put otherwise. */
const WORDING = ['warnings', 'conditions', 'departures', 'statement', 'agent', 'low', 'high'];

function schemaOf(data: string) {
  const store = openStore(data);
  try {
    return store.all('SELECT name, sql FROM sqlite_schema ORDER BY name');
  } finally {
    store.close();
  }
}

async function expectPrinted(data: string, printed: { args: string[]; json: object }[]) {
  for (const { args, json } of printed)
    expect((await cli([...args, '--json'], { data })).json()).toMatchObject(json);
}

describe.each(MIGRATIONS.map((_, index) => index + 1))('what was stored in format %i', (format) => {
  const fixture = (name: string) => join(import.meta.dirname, String(format), name);
  const unpacked = (name: string) => gunzipSync(readFileSync(fixture(`${name}.gz`)));
  const record = JSON.parse(unpacked('printed.json').toString(), (key, value) =>
    WORDING.includes(key) ? undefined : value,
  );
  const oldData = () => tempDir({ 'tackroom.db': unpacked('tackroom.db') });

  test('migrates to the schema of a new database, so no migration was edited', () => {
    expect(schemaOf(oldData())).toEqual(schemaOf(tempDir()));
  });

  test('reads as it did', async () => {
    await expectPrinted(oldData(), [...record.ofStudy, ...record.ofDatabase]);
  });

  test('resumes, and keeps the jobs that had finished', async () => {
    const data = oldData();
    const [before] = (await cli(['show', record.stopped, '--json'], { data })).json().tasks;
    const resumed = await cli(['resume', record.stopped, '--tokens', '10000000', '--json'], { data });

    const [after] = resumed.json().tasks;
    expect([resumed.code, after.rollouts.length, after.stages.length]).toEqual([0, 4, 3]);
    expect(after.rollouts[0]).toMatchObject({ id: before.rollouts[0].id, attempts: 1 });
  });

  test('imports as a bundle', async () => {
    const data = tempDir();
    expect((await cli(['import', fixture('study.tackroom')], { data })).code).toBe(0);
    await expectPrinted(data, record.ofStudy);
  });
});
