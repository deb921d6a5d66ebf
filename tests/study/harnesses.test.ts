import fc from 'fast-check';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { textFiles } from '../../src/engine/files.ts';
import { codeProblems } from '../../src/engine/harness/check.ts';
import { applyEdits } from '../../src/engine/harness/problem.pure.ts';
import { SURFACES } from '../../src/engine/harness/surface.pure.ts';
import { validate } from '../../src/engine/harness/validate.pure.ts';
import { saveProvider } from '../../src/engine/models/saved.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { putTextTree, readTextTree } from '../../src/engine/store/trees.ts';
import { importHarness, writeNewFolder } from '../../src/engine/study/harnesses/folders.ts';
import { lineageOf } from '../../src/engine/study/harnesses/lineage.ts';
import { solverPrompt } from '../../src/engine/study/harnesses/solver-prompt.ts';
import {
  createHarness,
  deleteHarness,
  draftOf,
  findHarness,
  keepDraft,
  renameHarness,
  saveEdits,
  setPins,
  versionsOf,
} from '../../src/engine/study/harnesses/saved.ts';
import { listAdopted, storedHarness } from '../../src/engine/study/harnesses/stored.ts';
import { deleteStudy } from '../../src/engine/study/ownership.ts';
import { createProbe, listProbes } from '../../src/engine/study/probe.ts';
import { runStudy } from '../../src/engine/study/run.ts';
import { setSandboxDefaults } from '../../src/engine/study/sandbox-defaults.ts';
import { templatesFor, withComponent } from '../../src/renderer/harnesses/editor/templates.ts';
import { CHECK, modelServer, ranStudy, tasks, write } from '../support/study.ts';
import { tempDir } from '../support/temp.ts';

const BASE = new Map([['systemprompt.md', 'Do the task.\n']]);

function saved(files = BASE) {
  const store = openStore(tempDir());
  onTestFinished(() => store.close());
  const id = createHarness(store, { name: 'Mine', surface: 'opencode', files, note: '' });
  return { store, id, latest: () => readTextTree(store, findHarness(store, id).tree) };
}

test('whatever is typed and saved, the latest version with its draft is what was typed', () => {
  const edit = fc.record({
    path: fc.constantFrom('guardrails.md', 'scripts/a.py', 'stray.txt'),
    text: fc.constantFrom(null, '', 'a', 'é\n'),
  });
  const { store } = saved();
  let count = 0;
  fc.assert(
    fc.property(fc.array(fc.oneof(edit, fc.constant('save' as const))), (actions) => {
      const id = createHarness(store, { name: `h${count++}`, surface: 'opencode', files: BASE, note: '' });
      let typed: ReadonlyMap<string, string> = BASE;
      for (const action of actions) {
        if (action === 'save') expect(saveEdits(store, id, draftOf(store, id)).unsaved).toBe(0);
        else {
          keepDraft(store, id, [action]);
          typed = applyEdits(typed, [action]);
        }
        expect(applyEdits(readTextTree(store, findHarness(store, id).tree), draftOf(store, id))).toEqual(
          typed,
        );
      }
      const trees = versionsOf(store, id).map(({ tree }) => tree);
      expect(trees.some((tree, index) => tree === trees[index + 1])).toBe(false);
      expect(lineageOf(store, trees[0]).at(-1)!.tree).toBe(trees.at(-1));
    }),
    { numRuns: 40 },
  );
});

test('a save keeps what was typed after it was sent, and drops pins that match nothing', () => {
  const { store, id, latest } = saved(new Map([...BASE, ['scripts/a.py', '']]));
  setPins(store, id, ['scripts/a.py', 'systemprompt.md']);
  keepDraft(store, id, [{ path: 'guardrails.md', text: 'later' }]);
  const edits = [
    { path: 'guardrails.md', text: 'earlier' },
    { path: 'scripts/a.py', text: null },
  ];
  expect(saveEdits(store, id, edits)).toMatchObject({ version: 2, pins: ['systemprompt.md'] });
  expect(latest().get('guardrails.md')).toBe('earlier');
  expect(draftOf(store, id)).toEqual([{ path: 'guardrails.md', text: 'later' }]);
});

test('a file over the limit and a name that is taken are refused, and nothing is lost', () => {
  const { store, id } = saved();
  const huge = [{ path: 'guardrails.md', text: 'x'.repeat(300_000) }];
  keepDraft(store, id, huge);
  expect(() => saveEdits(store, id, huge)).toThrow(/guardrails\.md: This file is over the limit/);
  expect(findHarness(store, id)).toMatchObject({ version: 1, unsaved: 1 });

  const other = createHarness(store, { name: 'Other', surface: 'opencode', files: BASE, note: '' });
  expect(() => renameHarness(store, other, 'MINE')).toThrow('already a harness named');
  deleteHarness(store, id);
  expect(readTextTree(store, findHarness(store, other).tree)).toEqual(BASE);
  expect(() => storedHarness(store, putTextTree(store, new Map([['answer.txt', '']])))).toThrow(
    'not a harness',
  );
});

test('a folder opens as users save it, with misplaced files kept to be mended', async () => {
  const { store } = saved();
  const dir = tempDir({
    'mine/systemprompt.md': '\uFEFFOne\r\nTwo\r\n',
    'mine/Guardrails.md': '\uFEFFCareful\r\n',
    'mine/logo.png': new Uint8Array([137, 0, 255]),
    'mine/.DS_Store': '',
    'letters/dear.txt': 'Hello',
  });
  const { id, skipped } = await importHarness(store, join(dir, 'mine'));
  const { name, tree } = findHarness(store, id);
  const files = readTextTree(store, tree);
  expect([name, skipped]).toEqual(['mine 2', ['logo.png']]);
  expect([files.get('systemprompt.md'), files.get('Guardrails.md')]).toEqual(['One\nTwo\n', 'Careful\n']);
  expect(validate(SURFACES.opencode, files).map(({ fix }) => fix?.title)).toEqual([
    'Rename to guardrails.md',
  ]);

  await expect(importHarness(store, join(dir, 'letters'))).rejects.toThrow('does not hold a harness');
  await expect(writeNewFolder(join(dir, 'letters'), textFiles(files))).rejects.toThrow('is not empty');
  expect(readdirSync(join(dir, 'letters'))).toEqual(['dear.txt']);
});

test.each(Object.values(SURFACES))(
  'every template of the $title surface is valid and loads',
  async (surface) => {
    const start: ReadonlyMap<string, string> = new Map([[surface.alwaysOn[0], 'Do the task.\n']]);
    const filled = (name: string, summary: string) =>
      templatesFor(surface, `${surface.skillsFolder}/${name}`).reduce(
        (harness, template) =>
          withComponent(surface, harness, template.pathOf(name), template.textOf(name, summary)),
        start,
      );
    fc.assert(
      fc.property(
        fc.oneof(
          fc.stringMatching(/^[a-z0-9][a-z0-9_-]{0,8}$/),
          fc.constantFrom('true', 'null', '1e3', '007'),
        ),
        fc.string().map((text) => `When ${text}`.trim()),
        (name, summary) => void expect(validate(surface, filled(name, summary))).toEqual([]),
      ),
    );
    expect(await codeProblems(surface, filled('a-b', 'Says "hello" \\'))).toEqual([]);
  },
);

test('a lineage runs from a hand edit through the stage that made its start, and outlasts the study', async () => {
  const { store, id: study } = await ranStudy({
    plays: { compose: [write('context/harness/guardrails.md', '- Check.\n'), { text: 'Added a check.' }] },
  });
  const [adopted] = listAdopted(store);
  expect(adopted).toMatchObject({ label: 'agg1', task: 'd/t1', scripted: true });
  const id = createHarness(store, {
    ...storedHarness(store, adopted.tree.slice(0, 10)),
    name: 'Kept',
    note: '',
  });
  const { tree } = saveEdits(store, id, [{ path: 'guardrails.md', text: '- Check twice.\n' }]);

  expect(lineageOf(store, tree)).toMatchObject([
    { by: 'hand', name: 'Kept', version: 2 },
    { by: 'stage', label: 'agg1', notes: 'Added a check.', sources: [{ label: 'dom1' }, { label: 'inv1' }] },
    { by: 'study', study },
  ]);
  deleteStudy(store, study);
  expect(lineageOf(store, tree)).toMatchObject([{ version: 2 }, { version: 1, tree: adopted.tree }]);
});

test('a probe runs an unsaved edit beside its parent, under the very prompt that the preview shows', async () => {
  const { store, id } = saved();
  const model = await modelServer({
    solver: ({ system }) => [
      write('output/answer.txt', system.includes('From a plugin') ? 'right' : 'wrong'),
    ],
  });
  saveProvider(store, 'own', { url: model.url, context: 1_000_000, tools: 'native', scripted: true });
  setSandboxDefaults(store, { type: 'embedded', image: 'unused' });
  const plugin = `export const P = async () => ({
    'experimental.chat.system.transform': async (_, output) => { output.system.push('From a plugin'); },
  });`;
  const edit = new Map([...BASE, ['plugin/say.ts', plugin]]);
  const suite = join(tempDir({ ...tasks('d/t1', 'd/t2'), 'tasks/d/t2/grading/check.py': CHECK }), 'tasks');
  const request = {
    harness: id,
    edit,
    parent: findHarness(store, id).tree,
    suite,
    task: 'd/t2',
    model: 'own/m',
    runs: 2,
  };
  const onNotice = () => {};

  await expect(createProbe(store, { ...request, model: 'onw/m' }, onNotice)).rejects.toThrow(
    /^There is no provider/,
  );
  await expect(
    createProbe(store, { ...request, edit: new Map([...edit, ['skills/a/SKILL.md', '']]) }, onNotice),
  ).rejects.toThrow('The edit cannot run as it is');

  const broken = new Map([...edit, ['scripts/a.py', 'x =']]);
  await expect(createProbe(store, { ...request, edit: broken }, onNotice)).rejects.toThrow(
    'not valid Python',
  );

  await runStudy(store, await createProbe(store, request, onNotice), {
    signal: new AbortController().signal,
    onNotice,
  });
  const graded = (score: number) => ({
    rollouts: [
      { status: 'delivered', score },
      { status: 'delivered', score },
    ],
  });
  expect(listProbes(store, id)).toMatchObject([
    { status: 'done', task: 'd/t2', scripted: true, parent: graded(0), edit: graded(1) },
  ]);
  const { tree } = listProbes(store, id)[0].edit;
  expect(lineageOf(store, tree)).toMatchObject([{ by: 'probe' }, { version: 1 }]);
  saveEdits(store, id, [{ path: 'plugin/say.ts', text: plugin }]);
  expect(lineageOf(store, tree)).toMatchObject([{ version: 2 }, { version: 1 }]);
  expect(model.requests.map(({ system }) => system)).toContain(await solverPrompt(SURFACES.opencode, edit));
});
