import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { openStore } from '../../src/engine/store/store.ts';
import { readSteps } from '../../src/engine/trajectory/steps.ts';
import { cli } from '../support/cli.ts';
import { tempDir } from '../support/temp.ts';
import { LIVE } from './providers.ts';

const { TACKROOM_LIVE_PER_DOMAIN: perDomain, TACKROOM_LIVE_TURNS: turns = 12 } = process.env;

/** How the stages fared, and in how many rollouts a skill, script, subagent or hook took effect. */
function describeStages(data: string, study: string) {
  const store = openStore(data);
  const jobs = store.all<{ id: string; kind: string; result: string }>(
    'SELECT * FROM jobs WHERE study = ?',
    study,
  );
  const results = (...kinds: string[]) =>
    jobs.filter(({ kind }) => kinds.includes(kind)).map(({ result }) => JSON.parse(result));
  const share = <T>(all: T[], counts: (one: T) => unknown) => `${all.filter(counts).length} of ${all.length}`;
  const isValid = ({ outcome, chosen }: Record<string, unknown>) =>
    outcome !== 'fell-back' && outcome !== 'failed' && chosen !== null;
  const lines = [
    `Stages that ended valid: ${share(results('propose', 'compose', 'select', 'reflect'), isValid)}`,
    `Proposals that edited: ${share(results('propose'), ({ outcome }) => outcome === 'edited')}`,
    `Rollouts in which a component fired: ${share(results('rollout'), ({ trajectory }) => readSteps(store, trajectory).some(({ marks }) => marks?.length))}`,
  ];
  store.close();
  return lines.join('\n');
}

// A real model may do well or badly, so only the engine is asserted on. The figures are printed as they come.
test.each(LIVE)(
  '$name runs base and harness2 on starter tasks, in Docker',
  async ({ name, block, model }) => {
    const dir = tempDir({
      'study.yaml': stringify({
        name: 'live',
        tasks: 'starter',
        select: perDomain ? { perDomain: Number(perDomain) } : { domains: ['accounting'], perDomain: 2 },
        arms: ['base', 'harness2'],
        providers: { [name]: block },
        models: { solver: `${name}/${model}` },
        sandbox: { type: 'docker' },
        limits: { turns: Number(turns), stageTurns: 20 },
      }),
    });
    const data = process.env.TACKROOM_DATA ?? join(dir, 'data');

    const ran = await cli(['run', join(dir, 'study.yaml'), '--json'], { data });
    expect(ran.code, ran.stderr).toBe(0);
    const { id, tasks, tokens, createdAt, endedAt } = ran.json();
    for (const command of ['show', 'report']) console.log((await cli([command, id], { data })).stdout);
    console.log(describeStages(data, id));
    console.log(`It took ${Math.round((Date.parse(endedAt) - Date.parse(createdAt)) / 1000)} s.`);

    expect(tokens).toBeGreaterThan(0);
    for (const { arm, rollouts, stages, score } of tasks) {
      expect([rollouts.length, stages.length]).toEqual(arm === 'base' ? [1, 0] : [4, 3]);
      expect(score).not.toBeNull();
    }
  },
);
