import { describe, expect, test } from 'vitest';
import { readRequest } from '../../src/engine/models/recording.ts';
import { readSteps } from '../../src/engine/trajectory/steps.ts';
import { dockerMissing } from '../support/docker.ts';
import { describeUnless } from '../support/needs.ts';
import {
  type Asked,
  bash,
  call,
  type Play,
  ranStudy,
  type StudyOptions,
  tasks,
  write,
} from '../support/study.ts';

async function solve(solver: Play, { spec, ...options }: StudyOptions = {}) {
  const ran = await ranStudy({ ...options, plays: { solver }, spec: { arms: ['base'], ...spec } });
  const { trajectory } = ran.store.one<{ trajectory: string }>('SELECT trajectory FROM attempts');
  const steps = readSteps(ran.store, trajectory);
  const calls = steps.filter(({ kind }) => kind === 'call');
  return { ...ran, steps, calls, rollout: ran.view().tasks[0].rollouts[0] };
}

const HARNESS = {
  'h/systemprompt.md': 'SYSTEM-TEXT <!-- HIDDEN -->',
  'h/guardrails.md': 'GUARD-TEXT Load tidy first.',
  'h/LongTermMEMORY.md': 'MEMORY-TEXT',
  'h/tool_descriptions/tool_guidance.md': 'GUIDANCE-TEXT',
  'h/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: When it is untidy\n---\nSKILL-BODY',
  'h/scripts/count.py': '"""Counts to three."""\nprint(1 + 2)\n',
  'h/sub_agents/scout/AGENT.md': '---\ndescription: Looks around\nmode: subagent\n---\nSCOUT-ROLE',
  'h/plugin/guard.ts': `import { existsSync } from 'node:fs';
    export const Guard = async () => ({
      'tool.execute.before': async (input: { tool: string }, output: any) => {
        if (output.args.command?.includes('forbidden')) throw new Error('BLOCKED-BY-HOOK');
      },
      'tool.execute.after': async (input: { tool: string }, output: any) => {
        if (input.tool === 'write') output.output += ' HOOK-SAW:' + existsSync('output/answer.txt');
      },
    });`,
};

function everyComponentTakesEffect(type: string) {
  test('every component takes effect', async () => {
    const { model, calls, steps, store } = await solve(
      ({ system }) =>
        system.includes('SCOUT-ROLE')
          ? [bash('echo scouted'), { text: 'SCOUT-REPORT' }]
          : [
              call('skill', { name: 'tidy' }),
              bash('python3 scripts/count.py'),
              call('task', { agent: 'scout', prompt: 'Look.' }),
              bash('touch forbidden'),
              write('output/answer.txt', 'right'),
              call('search', { pattern: "ri\\w+t$|it's" }),
            ],
      { files: { ...tasks('d/t1'), ...HARNESS }, spec: { harness: './h', sandbox: { type } } },
    );

    const [first] = model.requests;
    expect(first.system).toMatch(/SYSTEM-TEXT[^]*GUARD-TEXT[^]*GUIDANCE-TEXT[^]*MEMORY-TEXT/);
    expect(first.system).toMatch(
      /tidy: When it is untidy[^]*count\.py: Counts to three\.[^]*scout: Looks around/,
    );
    expect(first.body).not.toMatch(/SKILL-BODY|SCOUT-ROLE|HIDDEN/);

    expect(
      calls.map(({ output, marks, parent }) => [output, marks!.map(({ kind }) => kind).join(), parent]),
    ).toEqual([
      ['SKILL-BODY', 'skill', undefined],
      ['3', 'script', undefined],
      ['SCOUT-REPORT', 'subagent', undefined],
      ['scouted', '', calls[2].seq],
      [expect.stringContaining('BLOCKED-BY-HOOK'), 'hook', undefined],
      ['Wrote output/answer.txt. HOOK-SAW:true', 'hook', undefined],
      [expect.stringContaining('output/answer.txt:1:right'), '', undefined],
    ]);
    expect(steps.flatMap(({ changes }) => changes)).toEqual([{ path: 'output/answer.txt', change: 'added' }]);

    const scout = model.requests.find(({ system }) => system.includes('SCOUT-ROLE'))!;
    expect(scout.body).not.toContain('Do d/t1');
    expect(scout.tools).not.toContain('task');
    const last = model.requests.at(-1)!;
    expect(last.body).not.toContain('scouted');
    const recorded = readRequest(store, steps.at(-1)!.modelCall!);
    expect(recorded.messages.map(({ content }) => content)).toEqual(
      last.messages.map(({ content }) => content),
    );
  });
}

describe('in the embedded sandbox', () => everyComponentTakesEffect('embedded'));
describeUnless(dockerMissing, 'in Docker', () => everyComponentTakesEffect('docker'));

test("a model's mistakes come back as results, and a call that was cut off never runs", async () => {
  const { calls, model, rollout } = await solve([
    call('teleport', {}),
    call('bash', '{"command": "echo'),
    call('write', { path: 'a.txt' }),
    call('read', { path: 'nowhere.txt' }),
    write('a.txt', 'one two two $&'),
    call('edit', { path: 'a.txt', old: 'two', new: 'x' }),
    call('edit', { path: 'a.txt', old: 'one', new: '$&$1' }),
    { ...bash('rm a.txt'), finish: 'length' },
    call('read', { path: 'a.txt' }),
  ]);
  expect(calls.map(({ failed }) => failed)).toEqual([
    true,
    true,
    true,
    true,
    false,
    true,
    false,
    true,
    false,
  ]);
  expect(calls.at(-1)!.output).toBe('$&$1 two two $&');
  expect(model.requests[0].tools).toEqual(['bash', 'read', 'write', 'edit', 'search']);
  expect(model.requests.at(-1)!.messages.flatMap((message) => message.calls)[1].args).toBe('{}');
  expect(rollout).toMatchObject({ status: 'empty', ending: 'finished' });
});

test('a long file is read a page at a time, and a long output is clipped for the model but kept', async () => {
  const { calls, model } = await solve([
    bash('seq 1 9000 | tee n.txt'),
    call('read', { path: 'n.txt' }),
    call('read', { path: 'n.txt', line: 8999 }),
  ]);
  expect(calls[0].output!.split('\n')).toHaveLength(9000);
  expect(model.requests[1].last).toMatch(/^1\n[^]*characters clipped[^]*\n9000$/);
  expect(calls[1].output).toMatch(/\[lines 1-\d+ of 9000; read on with line \d+\]$/);
  expect(calls[2].output).toBe('8999\n9000\n');
});

test('an empty reply is not the end', async () => {
  const { rollout, model } = await solve(() => ({ text: '' }));
  expect(rollout).toMatchObject({ status: 'empty', ending: 'stuck' });
  expect(model.requests).toHaveLength(3);
});

test('a rollout stops at its turn limit, and what it wrote is delivered', async () => {
  const { rollout, model } = await solve(({ turn }) => write(`output/${turn}.txt`, 'x'), {
    spec: { limits: { turns: 3 } },
  });
  expect(rollout).toMatchObject({ status: 'delivered', ending: 'turn-limit' });
  expect(model.requests).toHaveLength(3);
});

test('a rollout stops at its time limit, in the middle of a command', async () => {
  const { rollout, calls } = await solve([bash('sleep 600')], { spec: { limits: { seconds: 3 } } });
  expect(rollout).toMatchObject({ status: 'empty', ending: 'time-limit' });
  expect(calls[0].output).toMatch(/killed after/);
});

test.each([
  ['one call', () => bash('echo same'), 7],
  ['two calls in turn', ({ turn }: Asked) => bash(`echo ${turn % 2}`), 8],
])('a rollout that repeats %s to no effect is warned, and then stopped', async (_, play, turns) => {
  const { rollout, model } = await solve(play);
  expect(rollout.ending).toBe('stuck');
  expect(model.requests).toHaveLength(turns);
  expect(model.requests.filter(({ last }) => last.includes('keep making the same call'))).toHaveLength(1);
});

test('a call that is repeated with new results is no loop', async () => {
  const { rollout } = await solve(() => bash('echo x >> output/n; wc -l output/n'), {
    spec: { limits: { turns: 9 } },
  });
  expect(rollout.ending).toBe('turn-limit');
});

test('a solver that would deliver nothing is reminded, once', async () => {
  const heeding = await solve([
    write('answer.txt', 'right'),
    { text: 'Done.' },
    bash('mv answer.txt output/'),
  ]);
  expect(heeding.model.requests[2].last).toContain('no file in output/');
  expect(heeding.rollout.status).toBe('delivered');

  const deaf = await solve([]);
  expect(deaf.model.requests).toHaveLength(2);
  expect(deaf.rollout).toMatchObject({ status: 'empty', ending: 'finished' });
});
