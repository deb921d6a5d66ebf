import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test, vi, onTestFinished } from 'vitest';
import { editLesson } from '../../src/engine/library/curate.ts';
import { listLessons } from '../../src/engine/library/lessons.ts';
import { listLibraries } from '../../src/engine/library/libraries.ts';
import { retireLessons } from '../../src/engine/library/retire.ts';
import { readRequest } from '../../src/engine/models/recording.ts';
import type { Store } from '../../src/engine/store/store.ts';
import { BUNDLED, CONTENT, LOCAL, tablesOf } from '../../src/engine/study/bundle/tables.ts';
import { withinZips } from '../../src/engine/study/bundle/zips.ts';
import { regrade } from '../../src/engine/study/grading/regrade.ts';
import { importPath } from '../../src/engine/study/import/import.ts';
import { deleteStudy } from '../../src/engine/study/ownership.ts';
import { createRerun, divergencesOf } from '../../src/engine/study/replay/rerun.ts';
import { REPORT_FORMATS } from '../../src/engine/study/report/formats.ts';
import { portableReport } from '../../src/engine/study/report/portable.ts';
import { reportOf } from '../../src/engine/study/report/report.ts';
import { reviewOutcome } from '../../src/engine/study/reviews.ts';
import { runStudy } from '../../src/engine/study/run.ts';
import { findStudy } from '../../src/engine/study/studies.ts';
import { type StudyView, viewOf } from '../../src/engine/study/view.ts';
import { addNote, listNotes } from '../../src/engine/trajectory/notes.ts';
import { search } from '../../src/engine/trajectory/search.ts';
import { cli } from '../support/cli.ts';
import { describeUnless } from '../support/needs.ts';
import { bash, ranStudy, tasks, write } from '../support/study.ts';
import { tempDir } from '../support/temp.ts';
import { judgeServer, withJudge } from '../tasks/benchmarks.ts';
import { bundleOf, emptyStore, learningStudy, rowCounts, unpacked } from './support.ts';

const options = { signal: new AbortController().signal, onNotice() {} };
const report = (store: Store, id: string) => reportOf(store, findStudy(store, id));
const withoutRuns = (value: unknown) =>
  JSON.parse(JSON.stringify(value, (key, inner) => (key === 'run' ? 0 : inner)));

test('every table is either bundled or declared local', () => {
  expect([...tablesOf(emptyStore()).keys()].sort()).toEqual([...BUNDLED, ...CONTENT, ...LOCAL].sort());
});

test.each([
  [['--grading'], 1],
  [[], null],
])(
  'with %j, the report is the same elsewhere, and a rerun needs no model and scores %j',
  async (flags, score) => {
    const ran = await learningStudy();
    reviewOutcome(ran.store, ran.view().tasks[0].run, 'accepted');
    const file = join(tempDir(), 'study.tackroom');
    expect(await cli(['export', ran.id, '--format', 'bundle', '-o', file, ...flags], ran)).toMatchObject({
      code: 0,
    });
    const before = await cli(['report', ran.id, '--json'], ran);
    expect(before.json().arms[1]).toMatchObject({ graded: 2, mean: 1 });
    rmSync(join(ran.dir, 'tasks'), { recursive: true });
    const asked = ran.model.requests.length;

    const there = { data: tempDir() };
    const imported = (await cli(['import', file, '--json'], there)).json();
    expect(imported).toMatchObject({ studies: [ran.id], warnings: [] });
    expect(imported.lessons).toHaveLength(2);
    expect((await cli(['report', ran.id, '--json'], there)).stdout).toBe(before.stdout);

    const rerun = await cli(['rerun', ran.id, '--json'], there);
    expect(rerun.json()).toMatchObject({ status: 'done', divergences: [], tasks: Array(4).fill({ score }) });
    expect(rerun.code).toBe(0);
    expect(ran.model.requests).toHaveLength(asked);
  },
);

test('a bundle holds no key, path, answer key or other study, and inputs only if they are wanted', async () => {
  const key = 'sk-bundle-0123456789abcdef';
  vi.stubEnv('BUNDLE_KEY', key);
  onTestFinished(() => void vi.unstubAllEnvs());
  const other = await learningStudy({ plays: { solver: [write('output/answer.txt', 'OTHER-MARKER')] } }, [
    'd/other',
  ]);
  const said = () => `${key} ${homedir().length > 5 ? homedir() : ''} ${other.data}/x`;
  const ran = await learningStudy({
    data: other.data,
    provider: { keyEnv: 'BUNDLE_KEY' },
    files: {
      'base/systemprompt.md': 'Be careful.',
      'tasks/d/t1/inputs/scan.bin': new Uint8Array([0, 1]),
      'tasks/d/t2/grading/check.py': 'raise SystemExit("KEY-MARKER")',
      'tasks/d/t1/grading/check.py': 'raise ValueError("KEY-MARKER")',
    },
    spec: { harness: './base', grading: { egress: { allow: ['mirror.test'] } } },
    plays: { solver: [bash(`echo ${said()} > output/log.txt; printf '\\0%s' ${other.data} > output/raw`)] },
  });
  ran.store.run(
    'UPDATE studies SET reason = ? WHERE id = ?',
    `Cannot read ${join(ran.dir, 'tasks')}.`,
    ran.id,
  );

  const path = await bundleOf(ran.store, ran.id);
  const text = unpacked(path);
  for (const secret of [key, ran.dir, other.dir, `${homedir()}/`, ran.model.url, process.cwd(), 'BUNDLE_KEY'])
    expect(text).not.toContain(secret);
  for (const secret of ['KEY-MARKER', 'OTHER-MARKER', 'd/other', other.id])
    expect(text).not.toContain(secret);
  expect(text).toContain('INPUT-MARKER');
  expect(text).toContain('[data]/x');
  const there = emptyStore();
  await importPath(there, path);
  expect(findStudy(there, ran.id).reason).toBe('Cannot read [tasks].');

  // Nor does a saved report, which is therefore the same there, although the runs have other numbers.
  const crowded = emptyStore();
  await importPath(crowded, await bundleOf(other.store, other.id));
  crowded.run("UPDATE sqlite_sequence SET seq = 100 WHERE name = 'task_runs'");
  await importPath(crowded, path);
  const saved = (store: Store) =>
    Object.values(REPORT_FORMATS).map(({ write }) => write(portableReport(store, findStudy(store, ran.id))));
  expect(report(crowded, ran.id).outcomes[0].run).not.toBe(ran.report().outcomes[0].run);
  expect(saved(crowded)).toEqual(saved(ran.store));
  expect(saved(crowded)[0]).toMatch(/check.py crashed\.[^]*Of verifiers: .*mirror.test/);
  expect(ran.report().warnings.join()).toContain('KEY-MARKER');

  const lean = await bundleOf(ran.store, ran.id, { inputs: false, grading: true });
  expect(unpacked(lean)).not.toContain('INPUT-MARKER');
  expect([text, unpacked(lean)].map((each) => each.includes('source_text/scan.bin'))).toEqual([true, false]);
  expect(unpacked(lean)).toContain('KEY-MARKER');
  const elsewhere = emptyStore();
  expect((await importPath(elsewhere, lean)).warnings).toEqual([expect.stringContaining('not run again')]);
  await expect(createRerun(elsewhere, findStudy(elsewhere, ran.id), () => {})).rejects.toThrow(
    "without its tasks' inputs",
  );
});

test('the mask reaches into a document in an archive, and leaves other zips byte for byte', () => {
  const zip = (parts: Record<string, Uint8Array>) => Buffer.from(zipSync(parts));
  const mask = (bytes: Buffer) =>
    bytes.includes('/home/me') ? Buffer.from(bytes.toString().replaceAll('/home/me', '[home]')) : bytes;
  const archive = (link: string) => zip({ 'a.docx': zip({ 'rels.xml': strToU8(link.repeat(9)) }) });

  const masked = unzipSync(unzipSync(withinZips(archive('/home/me/x '), mask))['a.docx']);
  expect(strFromU8(masked['rels.xml'])).toBe('[home]/x '.repeat(9));
  for (const same of [archive('/srv/x '), archive('/srv/x ').subarray(0, 40)])
    expect(withinZips(same, mask)).toBe(same);
});

test("a judge's words travel only if chosen, and its cost always", async () => {
  const judge = await judgeServer();
  const files = {
    ...tasks('d/t'),
    'tasks/d/t/grading/rubric.yaml': 'criteria: ["RUBRIC-MARKER says «right»."]',
  };
  const ran = await ranStudy(await withJudge(judge, { files }));
  expect(unpacked(await bundleOf(ran.store, ran.id, { judgeCalls: true }))).toContain('RUBRIC-MARKER');
  const plain = await bundleOf(ran.store, ran.id);
  expect(unpacked(plain)).not.toContain('RUBRIC-MARKER');
  const there = emptyStore();
  await importPath(there, plain);
  expect(report(there, ran.id)).toEqual(ran.report());
  expect(ran.report().judging?.tokens).toBeGreaterThan(0);

  const keyed = emptyStore();
  await importPath(keyed, await bundleOf(ran.store, ran.id, { grading: true }));
  const rerun = await createRerun(keyed, findStudy(keyed, ran.id), () => {});
  await runStudy(keyed, rerun, options);
  expect(report(keyed, rerun.id).arms[0].mean).toBe(1);

  keyed.run('DELETE FROM grades');
  await expect(regrade(keyed, findStudy(keyed, ran.id), options.signal)).rejects.toThrow(
    'no provider "court"',
  );
  expect(judge.asked).toHaveLength(1);
});

test('a document that a rerun saves anew is no difference, and keeps its grade', async () => {
  const save = `import time, zipfile
with zipfile.ZipFile("output/a.xlsx", "w") as z: z.writestr("docProps/core.xml", str(time.time()))`;
  const ran = await ranStudy(
    await withJudge(await judgeServer(), {
      files: { ...tasks('d/t'), 'tasks/d/t/grading/rubric.yaml': 'criteria: ["It is «a.xlsx»."]' },
      plays: { solver: [bash(`python3 -c '${save}'`)] },
    }),
  );
  const rerun = await createRerun(ran.store, ran.study(), () => {});
  await runStudy(ran.store, rerun, options);
  expect(ran.store.all("SELECT DISTINCT output FROM jobs WHERE kind = 'rollout'")).toHaveLength(2);
  expect(divergencesOf(ran.store, ran.id, rerun.id)).toEqual([]);
  expect(report(ran.store, rerun.id).arms[0].mean).toBe(1);
});

test('among other studies it takes ids of its own, and a second import adds nothing', async () => {
  const [ran, here] = await Promise.all([learningStudy(), learningStudy({}, ['d/mine'])]);
  const { trajectory, call } = ran.store.one<{ trajectory: string; call: number }>(
    'SELECT trajectory, model_call AS call FROM steps WHERE model_call ORDER BY id DESC',
  );
  addNote(ran.store, { trajectory, seq: 1, text: 'Look here.' });
  ran.store.run(
    "INSERT INTO egress_requests (trajectory, at, method, host, verdict, sent, received) VALUES (?, 1, 'GET', 'a.test', 'blocked', 0, 0)",
    trajectory,
  );
  const [path, mine] = [await bundleOf(ran.store, ran.id), here.report()];

  const first = await importPath(here.store, path);
  expect(withoutRuns(report(here.store, ran.id))).toEqual(withoutRuns(ran.report()));
  expect(here.report()).toEqual(mine);
  expect(listNotes(here.store, trajectory)).toMatchObject([{ text: 'Look here.' }]);
  expect(rowCounts(here.store).egress_requests).toBe(1);
  const moved = here.store.one<{ call: number }>(
    'SELECT model_call AS call FROM steps WHERE trajectory = ? AND model_call ORDER BY id DESC',
    trajectory,
  );
  expect(readRequest(here.store, moved.call)).toEqual(readRequest(ran.store, call));
  expect(search(here.store, { text: 'Do d/t2' }).hits).not.toEqual([]);

  const counts = rowCounts(here.store);
  const second = await importPath(here.store, path);
  expect(second).toEqual({ ...first, warnings: [expect.stringContaining('here already')] });
  expect(rowCounts(here.store)).toEqual(counts);

  deleteStudy(here.store, ran.id);
  expect(await importPath(here.store, path)).toEqual(first);
  expect(readdirSync(here.data).filter((name) => name.startsWith('import-'))).toEqual([]);
});

test("its lessons and retirements stay out of the user's library of the same name", async () => {
  const spec = { library: 'books' };
  const earlier = await learningStudy({ spec }, ['d/early']);
  const [offered] = listLessons(earlier.store);
  const { data } = earlier;
  const mine = await learningStudy({ spec }, ['d/mine']);
  await importPath(mine.store, await bundleOf(earlier.store, earlier.id));

  let edited = false;
  const solver = ({ turn }: { turn: number }) => {
    if (!edited && listLessons(earlier.store).length > 1) {
      edited = true;
      editLesson(earlier.store, offered.id, { distrust: 'Never.', reason: 'Too broad.' });
    }
    return turn ? { text: 'Done.' } : write('output/answer.txt', 'right');
  };
  const ran = await learningStudy({ spec, data, plays: { solver } });
  retireLessons(ran.store, [offered.id], { reason: 'It is wrong.' });
  expect(ran.report().warnings.join()).toContain('The library changed');

  const before = listLessons(mine.store);
  const { lessons } = await importPath(mine.store, await bundleOf(ran.store, ran.id));
  expect(lessons).toHaveLength(3);
  expect(lessons).not.toContain(offered.id);
  expect(listLessons(mine.store).slice(0, before.length)).toEqual(before);
  expect(listLibraries(mine.store).filter(({ named }) => named)).toMatchObject([
    { name: 'books', lessons: 1, active: 1 },
  ]);
  expect(listLessons(mine.store, { library: `${ran.id}/from/books` })[0]).toMatchObject({
    state: 'retired',
    run: null,
    version: 2,
  });
  expect(withoutRuns(report(mine.store, ran.id))).toEqual(withoutRuns(ran.report()));

  const rerun = await createRerun(mine.store, findStudy(mine.store, ran.id), () => {});
  await runStudy(mine.store, rerun, options);
  expect(divergencesOf(mine.store, ran.id, rerun.id)).toEqual([]);
  expect(listLessons(mine.store, { library: 'books' })).toHaveLength(1);
});

test('with no answer keys, a search on the train split is rerun by its recorded scores', async () => {
  const ran = await learningStudy({
    files: { 'split.json': JSON.stringify({ train: ['d/t1'], test: ['d/t2'] }) },
    spec: { arms: ['meta-harness'], select: { split: 'test', splitFile: 'split.json' } },
    plays: {
      solver: ({ system }) => [write('output/answer.txt', system.includes('Say right') ? 'right' : 'wrong')],
      search: [bash("echo 'Say right.' >> context/harness/guardrails.md")],
    },
  });
  const there = emptyStore();
  await importPath(there, await bundleOf(ran.store, ran.id));
  const rerun = await createRerun(there, findStudy(there, ran.id), () => {});
  await runStudy(there, rerun, options);
  const harnesses = ({ tasks }: StudyView) => tasks.map(({ rollouts }) => rollouts[0].harness);
  expect(ran.view().tasks[0].score).toBe(1);
  expect(harnesses(viewOf(there, findStudy(there, rerun.id)))).toEqual(harnesses(ran.view()));
});

test('an export overwrites nothing, and a failed one leaves no file', async () => {
  const ran = await learningStudy({}, ['d/t']);
  const dir = tempDir({ taken: 'Mine.' });
  const exported = (name: string, ...flags: string[]) =>
    cli(['export', ran.id, '--format', 'bundle', '-o', join(dir, name), ...flags], ran);
  rmSync(join(ran.dir, 'tasks'), { recursive: true });
  expect(await exported('taken')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('exists already'),
  });
  expect(await exported('new', '--grading')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('tasks'),
  });
  expect([readdirSync(dir), readFileSync(join(dir, 'taken'), 'utf8')]).toEqual([['taken'], 'Mine.']);
});

const RUNS = '../shared/data/reference-runs';
describeUnless(existsSync(RUNS) ? undefined : `${RUNS} is not there`, 'runs of the reference release', () => {
  test('travel too', async () => {
    const [here, there] = [emptyStore(), emptyStore()];
    for (const id of (await importPath(here, RUNS)).studies) {
      await importPath(there, await bundleOf(here, id, { grading: true }));
      expect(report(there, id)).toEqual(report(here, id));
    }
    expect(rowCounts(there).studies).toBeGreaterThan(0);
  });
});
