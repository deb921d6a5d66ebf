import { expect, test } from 'vitest';
import { jobSlots } from '../../src/engine/study/manifest.ts';
import { cli } from '../support/cli.ts';
import { studyFolder } from '../support/study.ts';
import { compatibleServer, ranOn } from './servers.ts';

const llamaWith = (total_slots: number) =>
  compatibleServer(() => undefined, {
    '/props': { default_generation_settings: { n_ctx: 32_768 }, total_slots },
  });

test.each([
  [{}, 6],
  [{ concurrency: 2 }, 2],
])('a study uses every slot of its server, unless told otherwise: %j', async (stated, slots) => {
  const { url } = await llamaWith(6);
  const { study } = await ranOn({ type: 'llamacpp', url, ...stated }, 'm');
  expect(jobSlots(study().manifest)).toBe(slots);
});

test('doctor says what it is waiting for', async () => {
  const { url } = await llamaWith(4);
  const { file, data } = await studyFolder({ spec: { providers: { local: { type: 'llamacpp', url } } } });
  const { stderr, stdout } = await cli(['doctor', file], {
    data,
    env: { DOCKER_HOST: url.replace('http', 'tcp') },
  });
  expect(stderr).toContain('local/m: Loading the model and timing a reply…');
  expect(stdout).toContain('4 slots');
});
