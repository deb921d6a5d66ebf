import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { textFiles, under } from '../../src/engine/files.ts';
import { demoScript } from '../../src/engine/models/scripted/demo.ts';
import type { ScriptedMessage } from '../../src/engine/models/scripted/server.ts';
import { resourcePath } from '../../src/engine/paths.ts';
import { readSuite } from '../../src/engine/tasks/suite.ts';
import { useSandboxes } from '../tasks/support.ts';

const { inSandbox, score } = useSandboxes(() => ({ type: 'embedded' }));
const suite = await readSuite('starter:fresh');

const resource = (path: string) => readFileSync(resourcePath('demo', path), 'utf8');
const PROFILER = 'scripts/profile_inputs.py';

/** One rollout of the demo's solver, under a harness that has the profiler or a skill with the given text. */
async function rollout(id: string, harness: { profiler?: boolean; skill?: (text: string) => string }) {
  const task = suite.tasks.find((each) => each.id === id)!;
  const skill = task.domain === 'logs' ? 'log-conventions' : 'ledger-conventions';
  const messages: ScriptedMessage[] = [
    {
      role: 'system',
      content: `${harness.profiler ? PROFILER : ''} ${harness.skill ? skill : ''}`,
      calls: [],
    },
    { role: 'user', content: task.prompt, calls: [] },
  ];
  const files = new Map([
    ...under('inputs', await task.inputs()),
    ...textFiles([[PROFILER, resource(PROFILER)]]),
  ]);
  return inSandbox(files, async (sandbox) => {
    async function run(name: string, args: Record<string, string>) {
      if (name === 'skill') return harness.skill!(resource(`skills/${args.name}/SKILL.md`));
      if (name === 'bash') return (await sandbox.exec(args.command!, { timeoutMs: 60_000 })).stdout;
      await sandbox.write(textFiles([[args.path!, args.content!]]));
      return '';
    }
    for (;;) {
      const { text, calls } = demoScript({
        model: 'scripted',
        messages,
        tools: ['skill'],
        headers: {},
        body: '',
      });
      if (!calls) {
        const { files: output } = await sandbox.collect('output');
        return { text, score: await score((await suite.answerKey(id))!.files, output) };
      }
      messages.push({ role: 'assistant', content: text ?? '', calls: [] });
      for (const { name, args } of calls) {
        messages.push({ role: 'tool', content: await run(name, args as Record<string, string>), calls: [] });
      }
    }
  });
}

const known = suite.tasks.filter(({ domain }) => domain !== 'bugs').map(({ id }) => id);

test.each(known)('with both components, it solves %s', async (id) => {
  expect((await rollout(id, { profiler: true, skill: String })).score).toBe(1);
});

test('each component mends one trap, and a skill works only through what it says', async () => {
  const harnesses = [{}, { profiler: true }, { skill: String }, { skill: () => 'Be careful.' }];
  const [base, profiled, skilled, emptied] = await Promise.all(
    harnesses.map(async (harness) => (await rollout('accounting/ledger-1', harness)).score),
  );
  for (const probe of [profiled, skilled]) {
    expect(probe).toBeGreaterThan(base!);
    expect(probe).toBeLessThan(1);
  }
  expect(emptied).toBe(base);
});

test('it says so when it does not know a task', async () => {
  expect(await rollout('bugs/bug-1', {})).toEqual({ text: expect.stringContaining('scripted'), score: 0 });
});
