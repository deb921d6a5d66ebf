import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { git, gitMissing, MEND, MENDED, project, refined, stateOf, STATS } from '../refine/support.ts';
import { chromiumMissing, expectAccessible, openWorkbench, screenshots } from '../support/browser.ts';
import { describeUnless } from '../support/needs.ts';
import { bash, studyFolder } from '../support/study.ts';
import { writeFiles } from '../support/temp.ts';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

async function check(page: Page, name: string) {
  await expectAccessible(page);
  await screenshots(page, name);
}

describeUnless(chromiumMissing ?? gitMissing, 'refining in the window', () => {
  test('plans, starts, stops, resumes, reviews, saves, applies and undoes', async () => {
    const files = {
      ...STATS,
      '.env': 'A=1',
      '.ssh/id_rsa': 'k',
      '.gitignore': 'dist/\n',
      'dist/a.js': '',
      'node_modules/a/i.js': '',
    };
    const source = project(files);
    const before = stateOf(source);
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    const edit = bash('echo "- Work an example by hand." >> context/harness/guardrails.md');
    const { file, data } = await studyFolder({
      files: {},
      plays: {
        solver: [MEND, bash('mkdir -p docs; echo "# Means" > "docs/средние значения.md"')],
        compose: ({ turn }) => released.then(() => (turn ? { text: 'Done.' } : edit)),
      },
    });
    const { page } = await openWorkbench(data, { path: '/refine' });
    page.setDefaultTimeout(60_000);

    await sees(page, 'Get a checked patch');
    await check(page, 'refine-empty');
    await page.getByRole('link', { name: 'Refine a project' }).click();
    await page.getByLabel('Project folder').fill(source);
    await sees(page, 'May hold credentials');
    await page.getByLabel('Task', { exact: true }).fill('mean() is wrong. Mend it, so that the tests pass.');
    await page.getByLabel('Study file').fill(file);
    await sees(page, 'With no check');
    await page.getByLabel('Protected paths').fill('test_stat.py');
    await sees(page, 'Did you mean "test_stats.py"');
    await page.getByLabel('Protected paths').fill('test_stats.py');
    await page.getByLabel('Checks').fill(`${MENDED}\ncat stats.py`);
    await page.getByLabel('Free to change').fill('stats.py');
    await page.getByRole('region', { name: 'Plan' }).getByText('Scripted').waitFor();
    await check(page, 'refine-plan');

    await button(page, 'Start').click();
    await page.getByRole('link', { name: /^Review (inv|dom)1/ }).waitFor();
    await check(page, 'refine-running');
    await button(page, 'Stop').click();
    await button(page, 'Resume').waitFor();
    release();
    await button(page, 'Resume').click();

    await sees(page, '2 checks passed');
    await page.getByRole('option', { name: /stats\.py/ }).click();
    await page.locator('.monaco-diff-editor .line-insert').first().waitFor();
    await check(page, 'refine-review');
    await page.getByRole('tab', { name: 'Harness' }).click();
    await sees(page, /Work.an.example.by.hand/);
    await screenshots(page, 'refine-harness');

    const [saved] = await Promise.all([page.waitForEvent('download'), button(page, 'Save patch').click()]);
    const copy = project(files);
    git(copy, ['apply'], readFileSync(await saved.path(), 'utf8'));
    expect(stateOf(source)).toEqual(before);

    async function apply() {
      await button(page, 'Apply…').click();
      await button(page, 'Apply change').click();
    }
    writeFiles(source, { 'test_stats.py': 'edited' });
    await apply();
    await sees(page, 'The source has changed since the snapshot: test_stats.py');
    writeFiles(source, STATS);
    await apply();
    await sees(page, 'Changed 2 files');
    expect(stateOf(source)).toEqual(stateOf(copy));
    await button(page, 'Undo').click();
    await sees(page, 'Put back 2 files');
    expect(stateOf(source)).toEqual(before);

    await page.getByRole('link', { name: 'Refine again' }).click();
    expect(await page.getByLabel('Protected paths').inputValue()).toBe('test_stats.py');
  }, 240_000);

  test('shows why a change cannot be applied', async () => {
    const long = `${'a-very-long-folder-name/'.repeat(5)}<b>file</b with spaces.txt`;
    const source = project({
      ...STATS,
      '.gitignore': '*.log\n',
      [long]: 'x\n',
      'logo.bin': new Uint8Array([0, 1]),
      'run.sh': 'true\n',
    });
    const solver = [
      bash(`rm -r a-very*; chmod +x run.sh; echo 1 >> logo.bin; echo > test_stats.py; echo > a.log`),
    ];
    const request = {
      protect: ['test_stats.py'],
      checks: ['echo "FAILED (failures=2)" >&2; exit 1', 'true'],
    };
    const { data, id } = await refined(source, request, { plays: { solver } });
    const { page } = await openWorkbench(data, { path: `/refine/${id}?file=logo.bin` });
    page.setDefaultTimeout(60_000);

    await sees(page, 'It changes what is protected: test_stats.py');
    await sees(page, 'Binary, or not UTF-8');
    await sees(page, 'exited with code 1');
    expect(await button(page, 'Apply…').isDisabled()).toBe(true);
    await check(page, 'refine-refused');
    await page.getByRole('tab', { name: /Left out/ }).click();
    await sees(page, 'a.log');
    await check(page, 'refine-left-out');

    await page.getByRole('link', { name: 'Refine', exact: true }).first().click();
    await page.getByRole('table', { name: 'Refinements' }).getByText('Mend mean.').waitFor();
    await check(page, 'refine-list');
    expect(readFileSync(join(source, 'test_stats.py'), 'utf8')).toBe(STATS['test_stats.py']);
  }, 120_000);
});
