import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readBlob } from '../../src/engine/store/blobs.ts';
import { cli } from '../support/cli.ts';
import { dockerMissing } from '../support/docker.ts';
import { describeUnless } from '../support/needs.ts';
import { type Asked, bash, call, CHECK } from '../support/study.ts';
import { attemptsAt, PROGRAMS, type ProgramName, studyOn, together } from './support.ts';

const KEY = 'sk-planted-4f1c9e7b20d3';
const isSubagent = ({ system }: Asked) => system.includes('ROLE-');
const notices = (steps: { kind: string; text?: string }[] = []) =>
  steps.filter(({ kind }) => kind === 'notice').map(({ text }) => text);

test('the embedded sandbox refuses a native executor before the study starts', async () => {
  await expect(studyOn('codex', { spec: { sandbox: { type: 'embedded' } } })).rejects.toThrow(
    /Codex is a native program.*set executor to builtin/,
  );
});

test('a context too small for the program is refused before the study starts', async () => {
  await expect(studyOn('opencode', { provider: { context: 8192 } })).rejects.toThrow(
    /OpenCode needs a context of at least 16,000 tokens/,
  );
});

describeUnless(dockerMissing, 'in Docker', () => {
  describe.each(['opencode', 'codex'] as const)('%s', suite);
  describe('codex alone', codexSuite);
});

function suite(executor: ProgramName) {
  const program = PROGRAMS[executor];
  const { shell, harness } = program;

  test(
    'a whole k=1 study, in which every component takes effect and the key stays on the host',
    { timeout: 400_000 },
    async () => {
      const added = `${program.skills}/added/SKILL.md`;
      const study = await studyOn(executor, {
        harness,
        files: { 'tasks/d/t1/grading/check.py': CHECK, '.env': `PLANTED_KEY=${KEY}` },
        provider: { keyEnv: 'PLANTED_KEY' },
        spec: { arms: ['harness2'] },
        plays: {
          domain: [
            bash(
              `mkdir -p context/harness/${program.skills}/added && printf -- '---\\nname: added\\ndescription: EDITED-IN\\n---\\nDo it.\\n' > context/harness/${added}`,
            ),
          ],
          solver(asked) {
            if (isSubagent(asked))
              return asked.turn === 0 ? shell('echo FROM-SUBAGENT') : { text: 'SUBAGENT-SAYS' };
            return [
              { ...program.loadSkill, text: 'First the skill.', reasoning: 'It fits.' },
              together(
                shell('python3 scripts/stamp.py'),
                shell(`python3 ${program.skills}/totals/scripts/total.py`),
              ),
              together(shell('touch forbidden'), shell('exit 3')),
              program.delegate('counter', 'Count.'),
              program.follow(asked),
              shell(
                'cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline 2>/dev/null | tr "\\0" "\\n" | cut -c 1-200 | grep -aE "sk-p[l]|^HOME="; grep -rlsE "sk-p[l]anted" /tmp /workspace /etc; true',
              ),
              program.create('output/answer.txt', 'right'),
            ];
          },
        },
      });
      const { model, store } = study;

      const view = study.view();
      expect(view.status).toBe('done');
      expect(view.tasks[0]?.rollouts.map(({ status }) => status)).toEqual(Array(4).fill('delivered'));
      // Neither program tries to reach anything by itself.
      expect(view.tasks[0]?.rollouts.map(({ blocked }) => blocked)).toEqual([0, 0, 0, 0]);
      expect(study.report().arms).toMatchObject([{ mean: 1 }]);
      expect(study.study().manifest.executorVersion).toMatch(/^\d+\.\d+\.\d+$/);

      const solver = model.of('solver');
      const opening = solver[0]!.messages.map(({ content }) => content).join('\n');
      const listed = [
        'When a task asks for totals',
        'scripts/stamp.py: Prints a stamp.',
        'HOOK-START',
        'Do d/t1.',
      ];
      for (const text of [...program.alwaysOn, ...listed]) expect(opening).toContain(text);
      expect(opening).not.toContain('UNSEEN');
      expect(solver[0]!.body).toContain("Does the checker's work");
      expect(solver.some(({ body }) => body.includes('EDITED-IN'))).toBe(true);
      expect(new Set(model.requests.map((asked) => asked.model))).toEqual(new Set(['m']));

      const steps = attemptsAt(store)[0]!;
      const having = (text: string) => steps.find(({ output }) => output?.includes(text));
      const hookMark = { kind: 'hook', path: program.hooks };
      expect(notices(steps)).toEqual([]);
      expect(steps.find(({ text }) => text?.includes('HOOK-START'))?.marks).toEqual([hookMark]);
      expect(having('SKILL-BODY')).toMatchObject({
        text: 'First the skill.',
        reasoning: 'It fits.',
        marks: [{ kind: 'skill', path: `${program.skills}/totals/SKILL.md` }],
      });
      expect(having('SCRIPT-RAN')?.marks).toEqual([{ kind: 'script', path: 'scripts/stamp.py' }]);
      expect(having('SKILL-SCRIPT-RAN')?.marks).toEqual([
        { kind: 'script', path: `${program.skills}/totals/scripts/total.py` },
      ]);
      expect(having('HOOK-BLOCKED')?.marks).toEqual([hookMark]);
      expect(steps.filter(({ failed }) => failed).map(({ args }) => args)).toEqual([
        expect.stringContaining('touch forbidden'),
        expect.stringContaining('exit 3'),
      ]);
      const delegation = steps.find(({ marks }) => marks?.[0]?.path === 'sub_agents/counter/AGENT.md');
      expect(having('FROM-SUBAGENT')?.parent).toBe(delegation!.seq);
      expect(steps.find(({ text }) => text?.includes('ROLE-counter'))?.parent).toBe(delegation!.seq);
      expect(having('SUBAGENT-SAYS')?.parent).toBeUndefined();
      expect(steps.flatMap(({ changes }) => changes ?? [])).toEqual([
        { path: 'output/answer.txt', change: 'added' },
      ]);
      expect(steps.at(-1)).toMatchObject({ kind: 'message', text: 'Done.' });

      // Subagents' calls are counted too, and the steps add up to them.
      expect(
        store.one(`SELECT count(*) AS calls, sum(input_tokens) AS tokens FROM calls WHERE role = 'solver'`),
      ).toEqual({
        calls: solver.length,
        tokens: ['base1', 'inv1', 'dom1', 'agg1']
          .flatMap((label) => attemptsAt(store, label).flat())
          .reduce((sum, { usage }) => sum + (usage?.input ?? 0), 0),
      });

      expect(solver[0]!.headers.authorization).toBe(`Bearer ${KEY}`);
      expect(steps.some(({ output }) => output?.includes('HOME=/tmp'))).toBe(true);
      const blobs = store
        .all<{ hash: string }>('SELECT hash FROM blobs')
        .map(({ hash }) => Buffer.from(readBlob(store, hash)));
      const rollout = view.tasks[0]!.rollouts[0]!.id;
      for (const format of ['atif', 'project']) {
        const args = ['export', rollout, '--format', format, '-o', join(study.data, format)];
        expect(await cli(args, { data: study.data })).toMatchObject({ code: 0 });
      }
      expect(opening).toContain(readFileSync(join(study.data, 'project', 'AGENTS.md'), 'utf8').trim());
      const files = readdirSync(study.data, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
      for (const held of [...blobs, ...files, ...study.notices]) expect(held.includes(KEY)).toBe(false);
    },
  );

  test('an exhausted budget is no result, and the resumed rollout replays its replies', async () => {
    const study = await studyOn(executor, {
      harness,
      spec: { limits: { tokens: 1 } },
      plays: {
        solver: (asked) =>
          isSubagent(asked)
            ? { text: 'SUBAGENT-SAYS' }
            : [
                program.delegate('counter', 'Count.'),
                program.follow(asked),
                program.create('output/a.txt', 'a'),
              ],
      },
    });
    expect(study.view()).toMatchObject({ status: 'budget-exhausted', tasks: [{ rollouts: [] }] });
    expect(study.model.requests).toHaveLength(1);

    await study.resume({ tokens: 1e9 });
    expect(study.view()).toMatchObject({ status: 'done', tasks: [{ rollouts: [{ status: 'delivered' }] }] });
    expect(study.model.requests.filter((asked) => asked.turn === 0 && !isSubagent(asked))).toHaveLength(1);

    // With no model at all, the replies must fit a run whose subagent has another id.
    const asked = study.model.requests.length;
    const rerun = await cli(['rerun', study.id, '--json'], { data: study.data });
    expect(rerun.json()).toMatchObject({ status: 'done', tasks: [{ rollouts: [{ status: 'delivered' }] }] });
    expect(study.model.requests).toHaveLength(asked);
    const replayed = attemptsAt(study.store).at(-1)!;
    expect(replayed.filter(({ failed }) => failed)).toEqual([]);
    expect(replayed.filter(({ kind, parent }) => kind === 'call' && !parent)[1]?.output).toContain(
      'SUBAGENT-SAYS',
    );
  });

  test('a program that loops is stopped at the limit of turns, and hosted tools are refused', async () => {
    const post = (path: string, body: object) =>
      `curl -s "$(grep -rhoE 'http://127[0-9.:]+/v1' /tmp/.tackroom --include='*.toml' --include=opencode.json)${path}" -d '${JSON.stringify(body)}'`;
    const image = { type: 'image_url', image_url: { url: 'http://127.0.0.1:9/rubric.png' } };
    const probes = [
      post('/responses', { input: 'Look it up.', tools: [{ type: 'web_search' }] }),
      post('/chat/completions', { messages: [{ role: 'user', content: [image] }] }),
      post('/chat/completions', { model: 'dearer', messages: [{ role: 'user', content: 'STRAY' }] }),
    ];
    const study = await studyOn(executor, {
      spec: { limits: { turns: 4 } },
      plays: {
        solver: ({ turn, prompt }) =>
          prompt === 'STRAY' ? { text: 'Hello.' } : shell(turn ? 'true' : probes.join('; ')),
      },
    });
    expect(study.model.requests.map(({ model }) => model)).toEqual(['m', 'm', 'm', 'm']);
    const steps = attemptsAt(study.store)[0]!;
    expect(notices(steps)).toEqual([
      expect.stringMatching(/refused a request.*"web_search" runs at the model's provider/),
      expect.stringMatching(/refused a request.*would fetch "http:\/\/127.0.0.1:9\/rubric.png"/),
      'Stopped at the limit of 4 turns.',
    ]);
    const probe = steps.find(({ kind }) => kind === 'call')!;
    expect(probe.output).toContain('invalid_request_error');
    expect(steps.find(({ text }) => text === 'STRAY')?.parent).toBe(probe.seq);
    expect(steps.filter(({ unfinished }) => unfinished)).toEqual([]);
  });

  test('a long conversation is compacted, and its steps lose nothing', async () => {
    let calls = 0;
    const study = await studyOn(executor, {
      provider: { context: 20_000 },
      plays: {
        solver({ tools, body }) {
          if (tools.length === 0) return { text: 'SUMMARY' };
          return body.includes('SUMMARY')
            ? { text: 'Done.' }
            : shell(`yes words of call ${++calls} | head -n 400`);
        },
      },
    });
    const steps = attemptsAt(study.store)[0]!;
    const outputs = steps.filter(({ kind }) => kind === 'call').map(({ output }) => output);
    expect(outputs).toEqual(
      Array.from({ length: calls }, (_, index) => expect.stringContaining(`of call ${index + 1}`)),
    );
    expect(steps.filter(({ kind }) => kind === 'message').map(({ text }) => text)).toEqual([
      'SUMMARY',
      'Done.',
    ]);
    expect(steps.at(-1)?.text).toBe('Done.');
  });

  test('a command that hangs is stopped at the limit of time', async () => {
    const study = await studyOn(executor, {
      spec: { limits: { seconds: 2 } },
      plays: { solver: () => shell('sleep 100') },
    });
    expect(attemptsAt(study.store)[0]?.at(-1)).toMatchObject({ text: 'Stopped at the limit of 2 seconds.' });
    expect(study.view()).toMatchObject({ status: 'done', tasks: [{ rollouts: [{ status: 'empty' }] }] });
  });

  test('a hook that does not load fails the rollout with the reason, before the model is asked', async () => {
    // Each passes validation, and fails only in the real program.
    const broken = {
      opencode: `export const P = async () => { if (globalThis.Bun) throw new Error('No config.'); return { 'tool.execute.after': async () => {} } };`,
      codex: JSON.stringify({
        hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true', timeout: 'soon' }] }] },
      }),
    };
    const study = await studyOn(executor, { harness: { ...harness, [program.hooks]: broken[executor] } });
    expect(study.view().tasks[0]?.rollouts).toMatchObject([{ status: 'failed' }]);
    expect(notices(attemptsAt(study.store)[0])).toEqual([
      expect.stringContaining(
        `${program.hooks} did not load in ${executor === 'codex' ? 'Codex: it was never run' : 'OpenCode: No config.'}`,
      ),
    ]);
    expect(study.model.requests).toEqual([]);
  });
}

function codexSuite() {
  const { shell, harness } = PROGRAMS.codex;

  test('a hook that fails is told of, and a running process is reached by its alias', async () => {
    const hooks = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'no-such-program' }] }] } };
    const study = await studyOn('codex', {
      harness: { ...harness, '.codex/hooks.json': JSON.stringify(hooks) },
      plays: {
        solver: ({ last }) => [
          call('exec_command', { cmd: 'read word; echo "heard $word"', tty: true, yield_time_ms: 250 }),
          call('write_stdin', {
            session_id: Number(/session ID (\d+)/.exec(last)?.[1]),
            chars: 'it\n',
            yield_time_ms: 30_000,
          }),
          call('apply_patch', { patch: 'nonsense' }),
          shell('true'),
        ],
      },
    });
    const steps = attemptsAt(study.store)[0]!;
    const calls = steps.filter(({ kind }) => kind === 'call');
    expect(calls[1]?.output).toContain('heard it');
    expect(calls.map(({ failed }) => Boolean(failed))).toEqual([false, false, true, false]);
    expect(notices(steps)).toEqual([expect.stringMatching(/exited with 127.*no-such-program.*not found/)]);
  });

  test('an outage of the model interrupts the study, and is not recorded as a result', async () => {
    const down = { status: 503, error: 'Down.', headers: { 'retry-after': '0' } };
    const study = await studyOn('codex', { plays: { solver: () => down } });
    expect(study.view()).toMatchObject({ status: 'interrupted', tasks: [{ rollouts: [] }] });
  });
}
