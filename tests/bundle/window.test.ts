import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chromiumMissing, expectAccessible, openWorkbench, screenshots } from '../support/browser.ts';
import { describeUnless } from '../support/needs.ts';
import { tempDir } from '../support/temp.ts';
import { learningStudy, unpacked } from './support.ts';

describeUnless(chromiumMissing, 'bundles in the window', () => {
  test("one is saved from a study's menu, and opened elsewhere by drop and by picker", async () => {
    const ran = await learningStudy({ spec: { name: 'ledgers' } }, ['d/t']);
    const { page } = await openWorkbench(ran.data, { path: '/studies' });
    await page
      .getByRole('row', { name: /ledgers/ })
      .getByRole('button')
      .last()
      .click();
    await page.getByRole('menuitem', { name: 'Export bundle…' }).click();
    await page.getByRole('checkbox', { name: 'Answer keys' }).check();
    await expectAccessible(page);
    await screenshots(page, 'bundle-export');
    const saving = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Export', exact: true }).click();
    const saved = await saving;
    expect(saved.suggestedFilename()).toBe(`ledgers-${ran.id}.tackroom`);
    const path = await saved.path();
    expect(unpacked(path)).toContain('KEY-MARKER');

    const { page: there } = await openWorkbench(tempDir(), { path: '/studies' });
    await there.getByRole('button', { name: 'Import bundle' }).waitFor();
    const dataTransfer = await there.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], 'ledgers.tackroom'));
        return transfer;
      },
      [...readFileSync(path)],
    );
    await there.dispatchEvent('body', 'dragover', { dataTransfer });
    await there.getByText('Drop to import').waitFor();
    await screenshots(there, 'bundle-drop');
    await there.dispatchEvent('body', 'drop', { dataTransfer });
    await there.waitForURL(new RegExp(`/studies/${ran.id}`));
    await screenshots(there, 'bundle-imported');

    await there.goBack();
    await there.getByRole('row', { name: /ledgers/ }).waitFor();
    await screenshots(there, 'bundle-list');
    const choosing = there.waitForEvent('filechooser');
    await there.getByRole('button', { name: 'Import bundle' }).click();
    await (await choosing).setFiles(path);
    await there
      .getByText(/is here already/)
      .first()
      .waitFor();
  });
});
