import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { resourcePath } from '../../src/engine/paths.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { draftOf, listHarnesses } from '../../src/engine/study/harnesses/saved.ts';
import { setSandboxDefaults } from '../../src/engine/study/sandbox-defaults.ts';
import {
  chromiumMissing,
  expectAccessible,
  openWorkbench,
  screenshots,
  startUi,
} from '../support/browser.ts';
import { describeUnless } from '../support/needs.ts';
import { ranStudy, write } from '../support/study.ts';
import { tempDir } from '../support/temp.ts';

const PATIENT = { timeout: 30_000 };
const SKILL = 'skills/ledger-conventions/SKILL.md';

function dataFolder() {
  const data = tempDir();
  const store = openStore(data);
  onTestFinished(() => store.close());
  setSandboxDefaults(store, { type: 'embedded', image: 'unused' });
  return { data, store };
}

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const problems = (page: Page) => page.getByRole('region', { name: 'Problems' });
const text = (page: Page) => page.locator('.monaco-editor .view-lines').first();

async function choose(page: Page, menu: string, item: string | RegExp) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** Pastes over the open file, since typed lines would be indented by the editor. */
async function replaceText(page: Page, content: string) {
  await text(page).click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate((pasted) => navigator.clipboard.writeText(pasted), content);
  await page.keyboard.press('ControlOrMeta+v');
}

async function createHarness(page: Page, name: string) {
  await button(page, 'New harness').click();
  await page.getByLabel('Name').fill(name);
  await page.keyboard.press('Enter');
  await text(page).getByText('You carry out one task').waitFor();
}

describeUnless(chromiumMissing, 'the Harnesses view', () => {
  test('break a skill, see the marker, fix it, probe it', async () => {
    const { data, store } = dataFolder();
    const { page } = await openWorkbench(data, { path: '/harnesses' });
    await page.getByText('No saved harnesses').waitFor();
    await screenshots(page, 'harnesses-empty');
    await createHarness(page, 'Ledgers');

    await choose(page, 'Add', 'New skill');
    await page.keyboard.type('Ledger conventions');
    await page.getByLabel('When to use it').fill('When a task has a ledger');
    await expectAccessible(page);
    await screenshots(page, 'harness-add');
    await page.keyboard.press('Enter');
    await text(page).getByText('ledger-conventions').waitFor();
    await problems(page).getByText('No problems').waitFor();

    const skill = readFileSync(resourcePath('demo', SKILL), 'utf8');
    await replaceText(page, skill.replace('name: ledger-conventions', 'name: ledgers'));
    await page.locator('.squiggly-error').waitFor();
    await problems(page).getByText('must name the skill as its folder does').waitFor();
    await button(page, 'Probe this edit').click();
    await page.getByText('Mend 1 problem first.').waitFor();
    await expectAccessible(page);

    await problems(page)
      .getByRole('button', { name: `${SKILL}:2` })
      .click();
    await page.keyboard.press('ControlOrMeta+.');
    await page.locator('.action-widget').getByText('Set name to ledger-conventions').waitFor();
    await screenshots(page, 'harness-broken');
    await page.keyboard.press('Enter');
    await problems(page).getByText('No problems').waitFor();
    await page.locator('.squiggly-error').waitFor({ state: 'detached' });

    await expect.poll(() => page.getByLabel('Model').inputValue(), PATIENT).toBe('demo/scripted');
    await button(page, 'Run both').click();
    const probe = page.getByRole('article', { name: 'Probe of accounting/ledger-1' });
    await probe.getByText(/\+[\d.]+ points/).waitFor({ timeout: 90_000 });
    await probe.getByText('Scripted', { exact: true }).waitFor();
    expect(await probe.getByRole('region', { name: 'Edit' }).innerText()).toContain(
      'Used skills/ledger-conventions',
    );
    expect(await probe.getByRole('region', { name: 'Parent' }).innerText()).not.toContain('Used');
    expect(await probe.getByRole('link', { name: 'Replay both' }).getAttribute('href')).toMatch(
      /^\/replay\?lanes=\w+,\w+$/,
    );
    await expectAccessible(page);
    await screenshots(page, 'harness-probe');

    await button(page, 'Pin').click();
    await page.getByText('Pinned, so no stage may change it').waitFor();
    await page.keyboard.press('ControlOrMeta+s');
    await page.getByText('Saved version 2').waitFor();
    await choose(page, 'Harness actions', 'Use as the base of a study');
    await page.waitForURL('**/studies/new?*');
    const query = new URL(page.url()).searchParams;
    expect([query.get('harness'), query.getAll('pinned')]).toEqual([
      listHarnesses(store)[0].tree,
      ['skills/ledger-conventions'],
    ]);
    await expect
      .poll(() => page.getByLabel('Pinned paths').inputValue(), PATIENT)
      .toBe('skills/ledger-conventions');
  });

  test('a draft survives a crash, code is tried in a sandbox, and versions can be compared and restored', async () => {
    const { data, store } = dataFolder();
    const { page, stop, origin } = await openWorkbench(data, { path: '/harnesses' });
    await createHarness(page, 'Careful');
    await choose(page, 'Add', 'New script');
    await page.getByRole('dialog').getByRole('button', { name: 'Add' }).click();
    await text(page).getByText('pathlib').waitFor();
    await replaceText(page, '"""Lists inputs"""\nprint(1\n');
    await problems(page).getByText('This is not valid Python').waitFor({ timeout: 60_000 });
    const [{ id }] = listHarnesses(store);
    await expect.poll(() => draftOf(store, id)[0]?.text, PATIENT).toContain('print(1\n');

    const address = page.url();
    await page.goto('about:blank');
    await stop('SIGKILL');
    const { token } = await startUi(data, { port: Number(new URL(origin).port) });
    await page.goto(`${address}#token=${token}`);
    await page.getByText('Unsaved changes').waitFor();
    await text(page).getByText('Lists inputs').waitFor();
    await replaceText(page, '"""Counts the inputs"""\nprint(1)\n');

    await page.getByRole('tab', { name: 'Prompt' }).click();
    await page.getByText('scripts/list_inputs.py: Counts the inputs').waitFor();
    await screenshots(page, 'harness-prompt');
    await button(page, 'Save').click();
    await page.getByRole('tab', { name: 'History' }).click();
    await page.getByLabel('Note on version 2').fill('Count first');
    await page.keyboard.press('Enter');
    await expect
      .poll(() => listHarnesses(store)[0], PATIENT)
      .toMatchObject({ version: 2, note: 'Count first', unsaved: 0 });
    await expectAccessible(page);
    await screenshots(page, 'harness-history');

    await button(page, 'Compare').click();
    await page.getByRole('button', { name: 'Revert this file' }).waitFor();
    await button(page, 'Compare with Version 1').click();
    await expectAccessible(page);
    await screenshots(page, 'harness-changes');
    await page.keyboard.type('count first');
    await page.keyboard.press('Enter');
    await page.getByText('No differences').waitFor();

    await page.getByRole('tab', { name: 'History' }).click();
    await button(page, 'Restore').click();
    await expect
      .poll(() => draftOf(store, id), PATIENT)
      .toEqual([{ path: 'scripts/list_inputs.py', text: null }]);
    await choose(page, 'Harness actions', 'Delete harness');
    await button(page, 'Delete harness').click();
    await page.getByText('No saved harnesses').waitFor();
    // The second engine stops before the browser does.
    await page.close();
  });

  test('an adopted harness opens with its lineage, and goes to a folder and back', async () => {
    const { data } = await ranStudy({
      plays: {
        invariant: [
          write('context/harness/guardrails.md', '- Read it back.\n'),
          { text: 'Nobody **checked** the output.' },
        ],
        compose: [
          write('context/harness/guardrails.md', '- Read it back, twice.\n'),
          { text: 'Kept the check, and doubled it.' },
        ],
      },
    });

    const { page } = await openWorkbench(data, { path: '/harnesses?tab=adopted' });
    await page.getByRole('row', { name: /agg1/ }).waitFor();
    await screenshots(page, 'harnesses-adopted');
    await page.getByRole('row', { name: /agg1/ }).click();
    await page.getByRole('heading', { name: 'agg1 of d/t1' }).waitFor();
    await page.getByRole('listbox', { name: 'Components' }).focus();
    await page.keyboard.press('ArrowDown');
    await text(page).getByText('Read it back, twice.').waitFor();
    expect(page.url()).toContain('file=guardrails.md');

    await page.getByRole('tab', { name: 'Changes' }).click();
    await page.locator('.monaco-diff-editor .line-insert').first().waitFor();
    await screenshots(page, 'harness-diff');
    await page.getByRole('tab', { name: 'Lineage' }).click();
    const lineage = page.getByRole('list', { name: 'Lineage' });
    await lineage.getByText('Kept the check, and doubled it.').waitFor();
    await lineage.getByText(/^Base of/).waitFor();
    await expectAccessible(page);
    await screenshots(page, 'harness-lineage');
    await lineage.getByRole('link', { name: 'inv1', exact: true }).click();
    await page.getByRole('heading', { name: 'inv1 of d/t1' }).waitFor();

    const folder = tempDir();
    await button(page, 'Export…').click();
    await page.getByLabel('Inside').fill(folder);
    await page.getByLabel('New folder').fill('careful');
    await screenshots(page, 'harness-export');
    await page.keyboard.press('Enter');
    await page.getByText('Exported to').waitFor();
    expect(readFileSync(join(folder, 'careful/guardrails.md'), 'utf8')).toBe('- Read it back.\n');

    await page.getByRole('link', { name: 'Harnesses' }).first().click();
    await button(page, 'Open folder…').click();
    await page.getByRole('dialog').getByRole('textbox').fill(join(folder, 'careful'));
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'careful' }).waitFor();
    await page.getByRole('tab', { name: 'History' }).click();
    await page.getByText('Nobody checked the output.').waitFor();
    await page.getByRole('link', { name: 'Harnesses' }).first().click();
    await page.getByRole('row', { name: /careful/ }).waitFor();
    await screenshots(page, 'harnesses-saved');
  });
});
