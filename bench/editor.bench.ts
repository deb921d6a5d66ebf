// What a key press costs the harness editor, and a click the Tasks view, at a usual size and at the limit.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { publicPart } from '../src/api/work/tasks.ts';
import { applyEdits } from '../src/engine/harness/problem.pure.ts';
import { SURFACES } from '../src/engine/harness/surface.pure.ts';
import { validate } from '../src/engine/harness/validate.pure.ts';
import { openStore } from '../src/engine/store/store.ts';
import { createHarness, keepDraft } from '../src/engine/study/harnesses/saved.ts';
import { addSuite } from '../src/engine/tasks/registry.ts';
import { editsBetween } from '../src/renderer/harnesses/changes.ts';
import { rowsOf } from '../src/renderer/harnesses/editor/rows.ts';

/** The median of 11 runs, in milliseconds of processor time. */
async function timed(run: (round: number) => unknown) {
  const times = [];
  for (let round = 0; round < 11; round++) {
    const start = process.cpuUsage();
    await run(round);
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return `${times.sort((a, b) => a - b)[5].toFixed(1)} ms`;
}

const dir = mkdtempSync(join(tmpdir(), 'tackroom-bench-'));
const store = openStore(join(dir, 'data'));
const surface = SURFACES.opencode;

for (const skills of [10, 490]) {
  const names = Array.from({ length: skills }, (_, index) => `skill-${index}`);
  const body = 'Check the result in a second way.\n'.repeat(200);
  const files = new Map([
    ['guardrails.md', names.join('\n')],
    ...names.map(
      (name) =>
        [`skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: When needed\n---\n${body}`] as const,
    ),
  ]);
  const id = createHarness(store, { name: `${skills}`, surface: surface.name, files, note: '' });
  const edits = (round: number) => [{ path: 'systemprompt.md', text: 'x'.repeat(round) }];
  const typed = (round: number) => applyEdits(files, edits(round));
  console.log(
    `${skills} skills:`,
    `a key press ${await timed((round) => [editsBetween(files, typed(round)), rowsOf(surface, typed(round))])},`,
    `validation ${await timed((round) => validate(surface, typed(round)))},`,
    `keeping the draft ${await timed((round) => keepDraft(store, id, edits(round)))}`,
  );
}

for (const tasks of [50, 5000]) {
  const suite = join(dir, `suite-${tasks}`);
  for (let index = 0; index < tasks; index++) {
    mkdirSync(join(suite, 'd', `t${index}`), { recursive: true });
    writeFileSync(join(suite, 'd', `t${index}`, 'task.md'), 'Do it.');
  }
  await addSuite(store, suite);
  console.log(`${tasks} tasks: opening one ${await timed(() => publicPart(store, { suite, task: 'd/t1' }))}`);
}

store.close();
rmSync(dir, { recursive: true });
