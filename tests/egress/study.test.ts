import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../../src/api/server.ts';
import { listLessons } from '../../src/engine/library/lessons.ts';
import { realNetwork } from '../../src/engine/sandbox/egress/network.ts';
import { REFUSALS } from '../../src/engine/sandbox/egress/request.pure.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { checkSandboxes } from '../../src/engine/study/doctor/sandboxes.ts';
import { requestCounts, requestsOf, studyHosts, studyRequests } from '../../src/engine/study/egress/log.ts';
import { findRollout } from '../../src/engine/study/rollouts.ts';
import { readSteps } from '../../src/engine/trajectory/steps.ts';
import { dockerMissing } from '../support/docker.ts';
import { describeUnless } from '../support/needs.ts';
import { bash, call, CHECK, ranStudy, tasks, write } from '../support/study.ts';
import { tempDir } from '../support/temp.ts';
import { pretendNetwork, site } from './support.ts';

const curl = (url: string) => bash(`curl -s --proxy "\${http_proxy:?}" --noproxy '' ${url}`);
const answer = write('output/answer.txt', 'right');

const graded = (...ids: string[]) => ({
  ...tasks(...ids),
  ...Object.fromEntries(ids.map((id) => [`tasks/${id}/grading/check.py`, CHECK])),
});

function standInForEveryHost(port: number) {
  const pretend = pretendNetwork({}, port);
  vi.spyOn(realNetwork, 'resolve').mockImplementation(pretend.resolve);
  vi.spyOn(realNetwork, 'connect').mockImplementation(pretend.connect);
  onTestFinished(() => void vi.restoreAllMocks());
  return pretend;
}

describeUnless(dockerMissing, 'egress in a study', () => {
  test('logs each request at its step, under the default policy too', async () => {
    const { url, sockets, port } = await site('secret');
    const { store, id, view, report } = await ranStudy({
      plays: { solver: [bash('true'), curl(`${url}/a`), answer, curl(`${url}/b ${url}/c`)] },
      spec: { arms: ['base'], sandbox: { type: 'docker' } },
    });
    const [rollout] = view().tasks[0]!.rollouts;
    const { trajectory } = findRollout(store, rollout!.id);
    const [first, second] = readSteps(store, trajectory).filter(({ args }) => args?.includes('curl'));

    expect(sockets).toEqual([]);
    expect(rollout).toMatchObject({ blocked: 3, contaminated: null });
    expect(requestsOf(store, trajectory, first!.seq)).toMatchObject([
      { path: '/a', reason: REFUSALS.blocked },
    ]);
    expect(requestCounts(store, trajectory)).toEqual([
      { seq: first!.seq, requests: 1, refused: 1 },
      { seq: second!.seq, requests: 2, refused: 2 },
    ]);
    expect(studyHosts(store, id)).toMatchObject([{ port, verdict: 'refused', requests: 3, rollouts: 1 }]);
    const [page] = studyRequests(store, id, { limit: 1 });
    expect(studyRequests(store, id, { after: page!.id })).toMatchObject([
      { path: '/b', task: 'd/t1', label: 'base1' },
      { path: '/c' },
    ]);
    expect(report()).toMatchObject({
      egress: { mode: 'blocked' },
      conditions: expect.arrayContaining([expect.stringMatching(/tackroom-sandbox \(sha256:/)]),
    });
  });

  test("lets rollouts reach what is listed, but not Tackroom's API, and stages nothing", async () => {
    const { url } = await site('hello');
    const elsewhere = openStore(tempDir());
    const workbench = await serve(elsewhere, 0);
    onTestFinished(() => workbench.close().then(() => elsewhere.close()));

    const { model } = await ranStudy({
      plays: {
        solver: [curl(`${url} ${workbench.origin}`), answer],
        invariant: [bash(`curl -s ${url}; echo "exit $?"`)],
      },
      spec: { sandbox: { type: 'docker', egress: { allow: ['127.0.0.1'] } } },
    });
    expect(model.of('solver')[1]!.last).toMatch(/hello.*Tackroom's own port/s);
    expect(model.of('invariant')[1]!.last).toContain('exit 7');
  });

  test('counts apart a rollout that reached a benchmark host, and all that was built on it', async () => {
    standInForEveryHost((await site('the answers')).port);
    const lesson = { cue: 'A task.', lesson: 'Check the work.', evidence: 'It helped.', confidence: 'high' };
    let peeked = false;
    const { store, view, report } = await ranStudy({
      files: graded('d/t1', 'd/t2', 'e/t3'),
      plays: {
        solver({ prompt, turn }) {
          if (prompt.includes('e/t3')) return [curl('http://hf.co/'), write('output/answer.txt', 'wrong')];
          if (turn > 0 || peeked || !prompt.includes('d/t1')) return [bash('true'), answer];
          peeked = true;
          return curl('http://raw.githubusercontent.com/rubric');
        },
        reflect: [call('record_lesson', lesson)],
      },
      spec: { arms: ['base', 'harness2'], sandbox: { type: 'docker', egress: { deny: ['hf.co'] } } },
    });

    const marked = view().tasks.map(({ arm, task, contaminated, rollouts }) => [
      `${arm} ${task}`,
      contaminated,
      rollouts.filter((rollout) => rollout.contaminated).map(({ label }) => label),
    ]);
    expect(marked).toEqual([
      ['base d/t1', 'Its rollout base1 is contaminated.', ['base1']],
      ['base d/t2', null, []],
      ['base e/t3', null, []],
      ['harness2 d/t1', 'Its rollout base1 is contaminated.', ['base1', 'inv1', 'dom1', 'agg1']],
      ['harness2 d/t2', expect.stringContaining('contaminated lesson'), ['inv1', 'dom1', 'agg1']],
      ['harness2 e/t3', null, []],
    ]);
    expect(view().tasks[0]).toMatchObject({ score: 1 });
    expect(
      listLessons(store)
        .filter((each) => each.contaminated)
        .map(({ task }) => task)
        .sort(),
    ).toEqual(['d/t1', 'd/t2']);
    expect(report()).toMatchObject({
      arms: [
        { contaminated: 1, graded: 2, mean: 0.5, meanWithMissing: 0.5 },
        { contaminated: 2, graded: 1, mean: 0 },
      ],
      differences: [{ n: 1 }],
      warnings: expect.arrayContaining([expect.stringContaining('3 results of d/t1, d/t2')]),
    });
  });

  test('counts apart what an arm froze after training on a contaminated task', async () => {
    const pretend = standInForEveryHost((await site('the answers')).port);
    const { view } = await ranStudy({
      files: { ...graded('d/train', 'd/test'), 'split.json': '{ "train": ["d/train"], "test": ["d/test"] }' },
      plays: {
        solver: ({ prompt }) => (prompt.includes('d/train') ? [curl('http://hf.co/'), answer] : [answer]),
      },
      spec: {
        arms: ['base', 'meta-harness'],
        select: { split: 'test', splitFile: './split.json' },
        sandbox: { type: 'docker', egress: { deny: [] } },
      },
    });
    expect(pretend.resolve).toHaveBeenCalledWith('hf.co');
    expect(view().tasks.map(({ contaminated }) => contaminated)).toEqual([
      null,
      'Its arm trained on d/train, which is contaminated.',
    ]);
  });

  test('doctor proves isolation', async () => {
    const checks = await checkSandboxes({ type: 'docker', image: 'tackroom-sandbox' });
    expect(checks.at(-1)).toMatchObject({ name: 'isolation', status: 'ok' });
  });
});
