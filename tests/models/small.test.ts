import { expect, test } from 'vitest';
import { readTextTree, putTextTree } from '../../src/engine/store/trees.ts';
import type { StudyOptions } from '../support/study.ts';
import { type Json, ranOnOllama } from './servers.ts';

const json = (answer: object) => ({ text: JSON.stringify(answer) });
const block = (language: string, code: string) => ({ text: `\`\`\`${language}\n${code}\n\`\`\`` });

const LEDGER =
  'entry,vendor,amount\nE1001,Alder Supply,12.50\nE1002,Birch,(3.00)\nE1001,Alder Supply,12.50\n';
const FILES = { 'tasks/d/t/task.md': 'Write output/answer.json.', 'tasks/d/t/inputs/ledger.csv': LEDGER };
const STEPS = ['Count each duplicate line once.', 'Leave out what Birch was paid.'];

/** A scripted model of three billion parameters. `solve` is given the solver's first message. */
function small(solve: (opening: string) => { text: string }, { files = FILES, spec }: StudyOptions) {
  function play({ messages, format }: Json) {
    const [opening, keys] = [messages[1].content, Object.keys(format?.properties ?? {})];
    if (keys.includes('procedure')) return json({ procedure: format.properties.procedure.enum.at(-1) });
    if (keys.includes('steps')) return json({ steps: STEPS });
    if (keys.includes('take')) return json({ why: 'All help.', take: format.properties.take.items.enum });
    if (keys.includes('cue')) return json({ cue: 'A ledger is added up', lesson: 'Use a program for it' });
    if (keys.includes('id')) return json({ why: 'It is whole.', id: 'A' });
    if (keys.includes('verdict')) return json({ verdict: 'pass' });
    if (format) return json(format.oneOf ? { action: 'save', path: 'output/f.py' } : { action: 'finish' });
    return opening.includes('Your stage:') ? { text: 'Duplicates are easy to overlook.' } : solve(opening);
  }
  return ranOnOllama({ parameters: '3.1B', play }, { files, spec });
}

const inTurn =
  (...answers: unknown[]) =>
  () =>
    block('json', JSON.stringify({ answer: answers.shift() }));
const stage = (chats: Json[], name: string): Json[] =>
  chats.filter(({ messages }) => messages[1].content.includes(`Your stage: ${name}`));

test("a small model's proposers work from computed facts, and keep the task's specifics out of the harness", async () => {
  const { ollama, view, store } = await small(inTurn(1, 2, 3, 4), { spec: { arms: ['harness2'] } });

  const [invariant] = stage(ollama.chats, 'propose (invariant)');
  expect(invariant.messages[1].content).toMatch(
    /ledger\.csv \(4 lines[^]*base1: It worked everything out in its head/,
  );
  expect(invariant.messages[1].content).not.toContain('Alder');
  const [diagnosis, edit] = stage(ollama.chats, 'propose (domain)');
  expect(diagnosis.format).toBeUndefined();
  expect(diagnosis.messages[1].content).toMatch(
    /1 line is an exact duplicate[^]*"amount" is written in 2 ways: "99.99", "\(9.99\)"/,
  );
  expect(edit.messages[2].content).toBe('Duplicates are easy to overlook.');

  expect(view().tasks[0].stages.map(({ outcome }) => outcome)).toEqual(Array(3).fill('edited'));
  const { harness } = store.one<{ harness: string }>('SELECT harness FROM lesson_versions');
  const kept = readTextTree(store, harness);
  expect(kept.get('skills/use-program/SKILL.md')).toContain('1. Add and count nothing in your head.');
  expect(kept.get('skills/d-pitfalls/SKILL.md')).toMatch(/---\n\n1\. Count each duplicate line once\.\n$/);
});

test('a composer is not offered an edit whose trial delivered nothing', async () => {
  const solve = (opening: string) =>
    opening.includes('in your head') ? { text: 'Done.' } : block('json', '{}');
  const { ollama } = await small(solve, { spec: { arms: ['harness2'] } });
  expect(stage(ollama.chats, 'compose')[0].format.properties.take.items.enum).toEqual(['dom1', 'none']);
});

test('results are counted as votes, however their numbers are written, and the selector only breaks a tie', async () => {
  const spec = { arms: [{ method: 'best-of-k', k: 3 }] };
  const won = await small(inTurn(7, '$1,800', 1800.0), { spec });
  expect(stage(won.ollama.chats, 'select')).toEqual([]);
  expect(won.view().tasks[0]).toMatchObject({
    adopted: 'base2',
    reason: '2 of 3 rollouts delivered this result.',
  });

  const tied = await small(inTurn(1, 2, 3), { spec });
  expect(tied.view().tasks[0].adoptedBy).toBe('selector');
});

test.each([
  ['edits nothing when the bases agree', [5, '5'], 'base1', 0],
  ['stops at the first edit that gives a majority', [5, 6, 6], 'inv1', 1],
  ['tries the second edit when the first settles nothing', [5, 6, 7, 5], 'dom1', 2],
])('lean %s', async (_, answers, adopted, stages) => {
  const { view } = await small(inTurn(...answers), { spec: { arms: ['lean'] } });
  const [task] = view().tasks;
  expect([task.adopted, task.stages.length, task.rollouts.length]).toEqual([adopted, stages, answers.length]);
});

test('code that fails its own examples is a fault that lean edits for, and is not adopted', async () => {
  const code = (result: number) =>
    block('python', `def f():\n    """\n    >>> f()\n    2\n    """\n    return ${result}`);
  const { ollama, view } = await small((opening) => code(opening.includes('trace your code') ? 2 : 1), {
    files: { 'tasks/d/t/task.md': 'Write output/f.py.' },
    spec: { arms: ['lean'] },
  });
  expect(stage(ollama.chats, 'propose')[0].messages[1].content).toContain(
    'output/f.py: f() gives 1, and should give 2',
  );
  expect(view().tasks[0].adopted).toBe('inv1');
});

test('a report warns of scores that a small judge gave', async () => {
  const { report } = await small(inTurn(1), {
    spec: { arms: ['base'] },
    files: { ...FILES, 'tasks/d/t/grading/rubric.yaml': 'criteria: [It is written.]' },
  });
  expect(report().warnings).toContainEqual(expect.stringContaining('no better than chance'));
});

test('a study that began with the earlier loop for small models is read, and not resumed with this one', async () => {
  const { store, study, resume, report } = await small(inTurn(1), {
    spec: { arms: ['base'], limits: { tokens: 1 } },
  });
  const earlier = [...readTextTree(store, study().prompts)].filter(
    ([path]) => !path.includes('constrained/'),
  );
  store.write(() => store.run('UPDATE studies SET prompts = ?', putTextTree(store, new Map(earlier))));
  expect(report().arms).toHaveLength(1);
  expect(() => resume({ tokens: 1e6 })).toThrow('Start a new study');
});
