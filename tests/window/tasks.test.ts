import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chromiumMissing, expectAccessible, openWorkbench, screenshots } from '../support/browser.ts';
import { describeUnless } from '../support/needs.ts';
import { CHECK, ranStudy } from '../support/study.ts';

describeUnless(chromiumMissing, 'the Tasks view', () => {
  test('add a suite, browse it, reveal its grading, and write a task', async () => {
    const { data, dir } = await ranStudy({
      spec: { arms: ['base'] },
      files: {
        'tasks/sales/orders/task.md': 'Add up the **orders**. <img src="http://outside.invalid/a.png">',
        'tasks/sales/orders/inputs/orders.csv': 'region,amount\nNorth,158.40\n',
        'tasks/sales/orders/inputs/notes/policy.md': '# Refunds count',
        'tasks/sales/orders/grading/check.py': `# the-secret-answer\n${CHECK}`,
      },
    });
    const suite = join(dir, 'tasks');
    const { page } = await openWorkbench(data, { path: '/tasks' });
    const button = (name: string) => page.getByRole('button', { name, exact: true });
    const received: Promise<string>[] = [];
    page.on('response', (response) => {
      if (response.url().includes('/rpc/tasks/')) received.push(response.text().catch(() => ''));
    });
    const hasSecret = async () => (await Promise.all(received)).join().includes('the-secret-answer');

    await page.getByRole('listbox', { name: 'Tasks' }).focus();
    await page.keyboard.press('ArrowDown');
    await page.getByRole('heading', { name: 'accounting/ledger-2' }).waitFor();
    await expectAccessible(page);
    await screenshots(page, 'tasks');
    await page.getByRole('tab', { name: 'Inputs' }).click();
    await page.getByText('amount').first().waitFor();
    await screenshots(page, 'tasks-inputs');

    await button('Add suite…').click();
    await page.getByRole('dialog').getByRole('textbox').fill(suite);
    await screenshots(page, 'tasks-folder');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'sales/orders' }).waitFor();
    await page.getByRole('tab', { name: 'Inputs' }).click();
    await page.getByText('Refunds count').waitFor();
    await page.getByRole('tree', { name: 'Files' }).focus();
    for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowDown']) await page.keyboard.press(key);
    await page.getByText('158.40').waitFor();
    expect(await page.getByRole('treeitem', { name: 'policy.md' }).count()).toBe(0);
    await page.getByRole('tab', { name: 'Results' }).click();
    await page.getByRole('row', { name: /Scripted.*100\.0%/ }).waitFor();
    await screenshots(page, 'tasks-results');

    await page.getByRole('tab', { name: 'Grading' }).click();
    await button('Reveal').waitFor();
    await screenshots(page, 'tasks-hidden');
    expect(await hasSecret()).toBe(false);
    await button('Reveal').click();
    await page.getByText('the-secret-answer').waitFor();
    expect(await hasSecret()).toBe(true);
    await expectAccessible(page);
    await screenshots(page, 'tasks-revealed');
    await page.reload();
    await button('Reveal').waitFor();

    await page.getByRole('link', { name: 'New task' }).click();
    await page.getByLabel('Domain').fill('Sales');
    await page.getByLabel('Name').fill('orders');
    await page.getByText('Sales/orders exists already.').waitFor();
    await page.getByLabel('Name').fill('refunds');
    await page.getByLabel('Assignment').fill('Count the refunds.');
    const bytes = Buffer.from([0, 255, 13, 10]);
    await page.getByLabel('Drop files here').setInputFiles([
      { name: 'refunds.bin', mimeType: 'application/octet-stream', buffer: bytes },
      { name: 'März final.csv', mimeType: 'text/csv', buffer: Buffer.from('a,b\n') },
    ]);
    await page.getByRole('radio', { name: 'Rubric' }).click();
    await page.getByText('criteria').first().waitFor();
    await page.getByRole('radio', { name: 'Checker' }).click();
    await page.getByText('EXPECTED').first().waitFor();
    await expectAccessible(page);
    await screenshots(page, 'tasks-new');
    await button('Create task').click();
    await page.getByRole('heading', { name: 'sales/refunds' }).waitFor();
    const written = (path: string) => readFileSync(join(suite, 'sales/refunds', path));
    expect(written('inputs/refunds.bin')).toEqual(bytes);
    expect(String(written('inputs/März final.csv'))).toBe('a,b\n');
    expect(String(written('grading/check.py'))).toContain('"passed"');

    await button('Suite actions').click();
    await page.getByRole('menuitem', { name: 'Remove from the list' }).click();
    await page.getByText('Comes with Tackroom').waitFor();
    await button('Undo').click();
    await page.getByText('2 tasks').waitFor();
  });
});
