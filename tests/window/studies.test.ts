import { readFileSync, writeFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { saveProvider } from '../../src/engine/models/saved.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { logTo } from '../../src/engine/study/egress/log.ts';
import { chromiumMissing, expectAccessible, openWorkbench, screenshots } from '../support/browser.ts';
import { startCli } from '../support/cli.ts';
import { describeUnless } from '../support/needs.ts';
import { bash, ranStudy, studyFolder, write } from '../support/study.ts';
import { tempDir } from '../support/temp.ts';
import { serving } from './providers.ts';

async function open(data: string, path: string) {
  const { page } = await openWorkbench(data, { path });
  page.setDefaultTimeout(60_000);
  return page;
}

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const tab = (page: Page, name: string | RegExp) => page.getByRole('tab', { name, exact: true }).click();
const status = (page: Page, word: string) =>
  page.locator('header').getByText(word, { exact: true }).waitFor({ timeout: 180_000 });

async function check(page: Page, name: string) {
  await expectAccessible(page);
  await screenshots(page, name);
}

/** Holds a part's replies back until it is opened. */
function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

describeUnless(chromiumMissing, 'studies in the window', () => {
  test('first launch leads to a finished demo, and on from there', async () => {
    const data = tempDir();
    const url = await serving((_, response) => response.end(JSON.stringify({ data: [{ id: 'gemma' }] })));
    const store = openStore(data);
    saveProvider(store, 'lmstudio', { url });
    store.close();

    const page = await open(data, '/');
    await page.getByText('with 1 model: gemma').waitFor();
    await page.getByRole('heading', { name: 'No container engine' }).waitFor();
    await check(page, 'first-launch');
    await button(page, 'Run the demo').click();
    await status(page, 'Scripted');
    await status(page, 'Done');

    await page.getByRole('option', { name: /ledger-2.*100%/ }).click();
    await page.getByRole('heading', { name: 'accounting/ledger-2' }).waitFor();
    await page.getByText('was chosen blind').waitFor();
    await check(page, 'study');

    await button(page, /^dom1/).click();
    await page.getByRole('link', { name: 'skills/ledger-conventions/SKILL.md' }).waitFor();
    await check(page, 'study-diff');
    await tab(page, 'Lessons');
    await page.getByText('It read 1 of the 1 lesson on offer').waitFor();
    await tab(page, 'Evidence');
    await page.getByRole('tree', { name: 'Evidence' }).press('Home');
    await page
      .getByRole('treeitem', { name: /^guardrails.md/ })
      .first()
      .click();
    await page.getByText('context/harness/guardrails.md').waitFor();
    await check(page, 'study-evidence');

    await tab(page, 'Trajectory');
    await button(page, /^dom1/).press('ArrowRight');
    await page.reload();
    await page.getByRole('region', { name: 'Steps of agg1' }).waitFor();
    await button(page, 'Compare in Replay').click();
    expect(new URL(page.url()).searchParams.get('lanes')?.split(',')).toHaveLength(4);
    await page.goBack();

    await button(page, 'Back to the task').click();
    await page.getByRole('link', { name: 'New study from it' }).click();
    await page.getByRole('region', { name: 'Plan' }).getByText('24').first().waitFor();
    expect(await page.getByLabel('Base harness').locator(':checked').textContent()).toMatch(
      /^Harness \w{8}$/,
    );
  }, 240_000);

  test('first launch opens the example, labelled with its real model', async () => {
    const page = await open(tempDir(), '/');
    await page.getByRole('heading', { name: 'No local model server' }).waitFor();
    await button(page, 'Open a finished study').click();
    await status(page, 'Done');
    const header = await page.locator('header').first().textContent();
    expect(header).toContain('SmolLM3-3B');
    expect(header).not.toContain('Scripted');
    await check(page, 'example');
  });

  test('a study is written, saved, started, stopped, resumed and deleted', async () => {
    const second = gate();
    const { data, dir, file, model } = await studyFolder({
      plays: {
        solver: async ({ turn }) =>
          turn ? second.opened.then(() => ({ text: 'Done.' })) : write('output/answer.txt', 'right'),
      },
    });
    writeFileSync(file, `# Why this study\nk: 1 # a small budget\n${readFileSync(file, 'utf8')}`);
    const page = await open(data, '/studies/new');
    const plan = page.getByRole('region', { name: 'Plan' });
    await plan.getByText('Scripted').waitFor();
    await page.getByText('perDomain').waitFor();
    await check(page, 'new-study');

    await page.keyboard.press('ControlOrMeta+o');
    await page.getByLabel('Folder', { exact: true }).fill(dir);
    await button(page, 'Open').click();
    await page.getByText('# Why this study').waitFor();

    await page.getByRole('textbox', { name: 'Study file' }).press('ControlOrMeta+End');
    await page.keyboard.insertText('seed: [7]');
    await plan.getByText('Did you mean "seeds"?').waitFor();
    await page.locator('.squiggly-error').waitFor();
    expect(await button(page, 'Start study').isDisabled()).toBe(true);
    await check(page, 'new-study-mistake');
    for (let left = ': [7]'.length; left > 0; left--) await page.keyboard.press('ArrowLeft');
    await page.keyboard.insertText('s');
    await expect.poll(() => page.getByLabel('Seeds').inputValue()).toBe('7');

    await page.getByLabel('Name', { exact: true }).fill('Trial: one');
    await page.getByLabel('Budget k').fill('2');
    await page.getByRole('checkbox', { name: /^base/ }).click();
    await page.getByRole('checkbox', { name: /^harness2/ }).click();
    await page.reload();
    await plan.getByRole('cell', { name: 'base' }).waitFor();
    await page.keyboard.press('ControlOrMeta+s');
    await page.getByText(/^Saved /).waitFor();
    expect(readFileSync(file, 'utf8')).toMatch(
      /^# Why this study\nk: 2 # a small budget\n[^]*arms: \[base\]\n$/,
    );
    expect(model.requests).toEqual([]);

    await button(page, 'Start study').click();
    await expect.poll(() => model.requests.length, { timeout: 100_000 }).toBe(2);
    await button(page, /^base1 Running.*answer\.txt/).waitFor();
    await check(page, 'study-running');
    await button(page, 'Stop').click();
    await status(page, 'Cancelled');
    await button(page, /^base1.*Stopped midway/).waitFor();
    second.open();
    await button(page, 'Resume').click();
    await status(page, 'Done');
    expect(model.requests.map(({ turn }) => turn)).toEqual([0, 1, 1]);

    await page.getByRole('link', { name: 'Studies' }).first().click();
    await page
      .getByRole('row', { name: /Trial: one.*Scripted.*Done/ })
      .getByRole('button')
      .click();
    await page.getByRole('menuitem', { name: 'Delete study…' }).click();
    await button(page, 'Delete study').click();
    await button(page, 'Run the demo').waitFor();
  }, 240_000);

  test('a study from the command line shows live, with its decisions and rejected attempts', async () => {
    const editors = gate();
    const { data, file } = await studyFolder({
      spec: { name: '<img src=x>', arms: ['lean'] },
      plays: {
        solver: [bash('false')],
        invariant: async ({ retry, turn }) => {
          await editors.opened;
          if (turn) return { text: '![x](https://outside.test/x.png) <script>alert(1)</script>' };
          return retry
            ? bash('rm -r context/harness/skills')
            : write('context/harness/skills/bare/SKILL.md', 'No frontmatter here.');
        },
      },
    });
    const page = await open(data, '/studies');
    const { ended } = startCli(['run', file], { data });
    await page.getByRole('row', { name: /<img src=x>/ }).click();
    await page.getByRole('list', { name: 'Decisions' }).getByText('Editing is worth trying').waitFor();
    await button(page, /^inv1.*Starting/).click();
    editors.open();
    await ended;
    await status(page, 'Done');

    await button(page, /^c1.*Skipped/).waitFor();
    await page.getByRole('list', { name: 'Decisions' }).getByText('inv1 is not run').waitFor();
    await tab(page, /^Rejected/);
    await page.getByText('No frontmatter here.').waitFor();
    await check(page, 'study-lean');
    await tab(page, 'Notes');
    await page.getByText('<script>alert(1)</script>').waitFor();
  }, 240_000);

  test('a study out of budget resumes with a higher one, and a logged request leads to its step', async () => {
    const { data, id, store, study } = await ranStudy({ spec: { arms: ['base'], limits: { tokens: 1 } } });
    const { trajectory } = store.one<{ trajectory: string }>('SELECT trajectory FROM attempts');
    const request = { method: 'CONNECT', host: 'answers.test', port: 443, path: null };
    logTo(store, trajectory)(request)({
      verdict: 'refused',
      reason: 'Blocked.',
      address: null,
      sent: 0,
      received: 0,
    });

    const page = await open(data, `/studies/${id}`);
    await status(page, 'Budget exhausted');
    await button(page, 'Resume').click();
    await page.getByRole('dialog').getByLabel('Tokens').fill('100000');
    await page.keyboard.press('Enter');
    await status(page, 'Done');
    expect(study().manifest.spec.limits.tokens).toBe(100_000);

    await tab(page, 'Set-up');
    await page.getByText('tasks: ').first().waitFor();
    await check(page, 'study-setup');
    await tab(page, 'Network');
    await page.getByRole('row', { name: /answers.test:443 Refused/ }).click();
    const row = page.getByRole('row', { name: /CONNECT/ });
    await row.waitFor();
    await check(page, 'study-network');
    await row.click();
    expect(new URL(page.url()).searchParams.get('lanes')).toBe(trajectory);
  }, 240_000);
});
