import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { cli } from '../support/cli.ts';
import { containersOf } from '../support/docker.ts';
import { tempDir } from '../support/temp.ts';

const { TACKROOM_LIVE_URL: url, TACKROOM_LIVE_MODEL: model = 'default' } = process.env;

// A real model may do well or badly, so only the engine is asserted on. The scores are printed as they come.
test('a real model runs base and harness2 on two starter tasks, in Docker', async () => {
  if (!url)
    throw new Error(
      'Set TACKROOM_LIVE_URL to an OpenAI-compatible server, such as http://127.0.0.1:8080/v1.',
    );
  const dir = tempDir({
    'study.yaml': stringify({
      name: 'live',
      tasks: 'starter',
      select: { domains: ['accounting'], perDomain: 2 },
      arms: ['base', 'harness2'],
      providers: { local: { url, maxOutput: Number(process.env.TACKROOM_LIVE_MAX_OUTPUT ?? 2048) } },
      models: { solver: `local/${model}` },
      sandbox: { type: 'docker' },
      limits: { turns: 12, stageTurns: 20 },
    }),
  });
  const options = { data: process.env.TACKROOM_DATA ?? join(dir, 'data') };

  const ran = await cli(['run', join(dir, 'study.yaml'), '--json'], options);
  expect(ran.code, ran.stderr).toBe(0);
  const { id, tasks, tokens, createdAt, endedAt } = ran.json();
  for (const command of ['show', 'report']) console.log((await cli([command, id], options)).stdout);
  console.log(`It took ${Math.round((Date.parse(endedAt) - Date.parse(createdAt)) / 1000)} s.`);

  expect(tokens).toBeGreaterThan(0);
  expect(tasks.map(({ rollouts, stages }) => [rollouts.length, stages.length])).toEqual([
    [1, 0],
    [1, 0],
    [4, 3],
    [4, 3],
  ]);
  expect(tasks.filter(({ score }) => score === null)).toEqual([]);
  expect(await containersOf(id)).toEqual([]);
});
