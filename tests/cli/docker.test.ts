import { expect, test, vi } from 'vitest';
import { cli, startCli } from '../support/cli.ts';
import { containersOf, dockerMissing } from '../support/docker.ts';
import { describeUnless } from '../support/needs.ts';
import { type Asked, bash, call, CHECK, studyFolder, tasks, write } from '../support/study.ts';

const sandbox = { type: 'docker' };

describeUnless(dockerMissing, 'a study in Docker', () => {
  test('at k=2 in both modes the ledger holds, and no agent or model meets the answer key', async () => {
    const secret = 'ANSWER-KEY-5d1c';
    // Every agent searches all that it can write to, for a pattern that does not itself spell the secret.
    const hunt = bash(
      'grep -rlE "(ANSWER-KEY|IN-THE-INPUTS)-[0-9a-f]{4}" /workspace /tmp /home /run /var/tmp /dev/shm; true',
    );
    const { file, data, model } = await studyFolder({
      files: {
        ...tasks('d/t1'),
        'tasks/d/t1/inputs/a.txt': 'IN-THE-INPUTS-90ab',
        'tasks/d/t1/grading/check.py': `# ${secret}\n${CHECK}`,
        'tasks/d/t1/grading/expected.txt': secret,
      },
      spec: { k: 2, sandbox, arms: ['harness2', { name: 'sequential', mode: 'sequential' }] },
      plays: {
        solver: [hunt, write('output/answer.txt', 'right')],
        invariant: [hunt],
        domain: [hunt],
        compose: [hunt],
        select: [hunt, call('choose', { id: 'B', why: 'Either.' })],
        reflect: [hunt],
      },
    });
    const ran = await cli(['run', file, '--json'], { data });
    expect(ran.code).toBe(0);
    for (const task of ran.json().tasks) {
      expect([task.rollouts.length, task.stages.length, task.score]).toEqual([8, 6, 1]);
    }

    const hunts = model.requests.filter(({ turn }) => turn === 1);
    expect(hunts).toHaveLength(14 + 12 + 2 + 2);
    // Each found the marker in the inputs, which shows that the search works, and nothing else.
    for (const { last } of hunts)
      expect(last.match(/^\/.+/gm)).toEqual([expect.stringMatching(/(inputs|source)\/a\.txt$/)]);
    expect(model.requests.filter(({ body }) => body.includes(secret))).toEqual([]);
    expect(await containersOf(ran.json().id)).toEqual([]);
  });

  test('after kill -9 no container remains, and resuming pays only for the call that was in flight', async () => {
    let hang = true;
    const compose = ({ turn }: Asked) =>
      hang && turn === 1
        ? new Promise<never>(() => {})
        : [bash('echo Check. >> context/harness/guardrails.md')];
    const { file, data, model } = await studyFolder({ spec: { sandbox }, plays: { compose } });

    const running = startCli(['run', file], { data });
    await vi.waitUntil(() => model.of('compose').length === 2, 100_000);
    running.child.kill('SIGKILL');
    await running.ended;

    const [{ id, status }] = (await cli(['list', '--json'], { data })).json();
    expect(status).toBe('interrupted');
    await vi.waitUntil(async () => (await containersOf(id)).length === 0, 60_000);
    const finished = (await cli(['show', id, '--json'], { data })).json().tasks[0];

    hang = false;
    const before = model.requests.length;
    const [task] = (await cli(['resume', id, '--json'], { data })).json().tasks;
    expect(model.requests.slice(before).map(({ part, turn }) => `${part} ${turn}`)).toEqual([
      'compose 1',
      'solver 0',
      'solver 1',
      'reflect 0',
    ]);
    expect(task.rollouts.slice(0, 3)).toEqual(finished.rollouts);
    expect(task.stages).toEqual([...finished.stages, expect.objectContaining({ outcome: 'edited' })]);
    expect(await containersOf(id)).toEqual([]);
  });
});
