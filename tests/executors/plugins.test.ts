import { expect, test } from 'vitest';
import { dockerMissing } from '../support/docker.ts';
import { describeUnless } from '../support/needs.ts';
import { call } from '../support/study.ts';
import { attemptsAt, PROGRAMS, studyOn } from './support.ts';

const harness = {
  'systemprompt.md': 'Be brief.',
  'plugin/a.ts': `import type { Plugin } from '@opencode-ai/plugin';
    export const Rewrite: Plugin = async ({ $, worktree }) => ({
      'experimental.chat.system.transform': async (_, output) => { output.system = ['REPLACED']; },
      'tool.execute.before': async ({ tool }, output) => {
        if (output.args.command === 'replace') output.args = { ...output.args, command: 'printf replaced' };
        if (output.args.command === 'block') throw new Error('Blocked.');
        if (tool === 'write') output.args.path = 'output/' + output.args.filePath;
      },
      'tool.execute.after': async ({ tool, args }, output) => {
        if (args.command === 'printf spoil') throw new Error('Spoilt.');
        if (tool !== 'write') return;
        const { stdout } = await $\`cat \${worktree}/\${args.path}\`.quiet();
        output.output = [stdout.toString(), typeof stdout.trim].join();
      },
    });`,
  'plugin/b.ts': `let calls = 0;
    export default async () => ({
      'tool.execute.after': async (_, output) => { output.output += ' #' + ++calls; },
    });`,
};

describeUnless(dockerMissing, 'the same plugins', () => {
  test.each([
    ['builtin', (path: string) => call('write', { path, content: 'text' })],
    ['opencode', (path: string) => PROGRAMS.opencode.create(path, 'text')],
  ])('behave the same under %s', async (executor, write) => {
    const solver = [...['replace', 'block', 'printf spoil'].map(PROGRAMS.opencode.shell), write('a.txt')];
    const study = await studyOn(executor, { harness, plays: { solver } });

    const [a, b] = ['plugin/a.ts', 'plugin/b.ts'].map((path) => ({ kind: 'hook', path }));
    expect(study.model.requests[0]?.system).toBe('REPLACED');
    expect(attemptsAt(study.store)[0]?.filter(({ kind }) => kind === 'call')).toMatchObject([
      { output: 'replaced #1', marks: [a, b] },
      { output: 'Blocked.', failed: true, marks: [a] },
      { output: 'Spoilt.', marks: [a] },
      { output: 'text,undefined #2', marks: [a, b], changes: [{ path: 'output/a.txt', change: 'added' }] },
    ]);
  });
});
