import { expect, test } from 'vitest';
import { findLesson, listLessons } from '../../src/engine/library/lessons.ts';
import { add, BAD_RULE, emptyStore, filesOf, offeredText } from '../library/support.ts';
import { chromiumMissing, expectAccessible, openWorkbench, screenshots } from '../support/browser.ts';
import { describeUnless } from '../support/needs.ts';
import { type Asked, CHECK, ranStudy, tasks, write } from '../support/study.ts';

describeUnless(chromiumMissing, 'the Library view', () => {
  test('a curator reviews by keyboard, edits, retires with descendants, and undoes it', async () => {
    const store = emptyStore();
    const carrying = { files: { 'LongTermMEMORY.md': `${BAD_RULE}\n` } };
    add(store, 'a1', { cue: 'A <b>date</b> is ambiguous.' });
    add(store, 'b2', { cue: 'A ledger ends in a total.', ...carrying });
    add(store, 'c3', carrying);
    add(store, 'd4', carrying);
    const { page } = await openWorkbench(store.dir, { path: '/library?tab=review' });
    const lesson = page.getByRole('region', { name: 'Lesson' });
    const dialog = page.getByRole('dialog');

    await lesson.getByText('A <b>date</b> is ambiguous.').waitFor();
    await expectAccessible(page);
    await page.keyboard.press('a');
    await lesson.getByText('A ledger ends in a total.').waitFor();
    expect(findLesson(store, 'a1').approved).toBe(true);

    await page.keyboard.press('e');
    await page.getByLabel('Advice').fill('Mind the total row.');
    await page.locator('.monaco-editor .view-lines').click();
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.insertText('Sort by date first.');
    await page.keyboard.press('ControlOrMeta+s');
    await dialog.getByLabel('Reason').fill('Clearer.');
    await page.keyboard.press('Enter');
    await lesson.getByText('Mind the total row.').waitFor();
    expect(filesOf(store, 'b2')['LongTermMEMORY.md']).toBe(`${BAD_RULE}\nSort by date first.`);

    await page.keyboard.press('r');
    await dialog.getByLabel('Reason').fill('It loses a real entry.');
    await dialog.getByRole('radiogroup', { name: 'Fate of books/d4' }).getByText('Retire').click();
    await dialog.getByRole('button', { name: 'Retire 2 lessons' }).waitFor();
    await expectAccessible(page);
    await screenshots(page, 'library-retire');
    await dialog.getByRole('button', { name: 'Retire 2 lessons' }).click();
    await page.getByText('Retired 2 lessons, stripped a copy from 1 lesson').first().waitFor();
    expect(offeredText(store)).not.toContain(BAD_RULE);

    await page.getByRole('tab', { name: 'Audit log' }).click();
    await page
      .getByRole('row', { name: /Retired 2 lessons/ })
      .getByRole('button', { name: 'Undo' })
      .click();
    await page.getByRole('row', { name: /Restored 2 lessons/ }).waitFor();
    expect(listLessons(store).map(({ state, version }) => `${state} ${version}`)).toEqual([
      'active 1',
      'active 2',
      'active 1',
      'active 1',
    ]);

    await page.getByRole('tab', { name: 'Lessons' }).click();
    await page.getByRole('searchbox').fill('summing');
    await page.getByRole('checkbox', { name: '3 lessons' }).click();
    await page.getByRole('checkbox', { name: '3 lessons selected' }).waitFor();
    await page.getByRole('button', { name: 'Approve' }).first().click();
    await page.getByText('Approved 3 lessons').first().waitFor();
    expect(listLessons(store).every(({ approved }) => approved)).toBe(true);
  }, 120_000);

  test('a lesson is written from a step, and put on trial', async () => {
    const files = { ...tasks('a/1', 'a/2'), 'tasks/a/2/grading/check.py': CHECK };
    const solver = ({ system }: Asked) => [
      write('output/answer.txt', system.includes('Check twice') ? 'right' : 'wrong'),
    ];
    const { store, data, view } = await ranStudy({ files, plays: { solver }, spec: { arms: ['base'] } });
    const { page } = await openWorkbench(data, { path: '/library' });
    await page.getByText('No lessons yet').waitFor();

    await page.goto(`/library/new?rollout=${view().tasks[0].rollouts[0].id}&step=3`);
    expect(await page.getByLabel('Evidence').inputValue()).toBe('Seen in base1, step 3: output/answer.txt');
    await page.getByLabel('Library', { exact: true }).fill('mine');
    await page.getByLabel('Cue').fill('An answer is written unchecked.');
    await page.getByLabel('Advice').fill('Ask for a second look.');
    await page.locator('.monaco-editor .view-lines').click();
    await page.keyboard.insertText(' Check twice.');
    await page.getByRole('button', { name: 'Add the lesson' }).click();
    expect(await page.getByRole('link', { name: /^Step 3/ }).getAttribute('href')).toMatch(
      /^\/replay\?lanes=\w+&step=0:3$/,
    );
    expect(listLessons(store)).toMatchObject([{ library: 'mine', domain: 'a', task: 'a/1', approved: true }]);

    await page.getByRole('tab', { name: 'Trials' }).click();
    await page.getByRole('button', { name: 'Run a trial…' }).click();
    await page.getByRole('button', { name: 'Run 6 rollouts' }).click();
    await page.getByText(/3 pairs; 95% interval −4\d\.\d to \+100.0/).waitFor({ timeout: 60_000 });
    await expectAccessible(page);
  }, 120_000);
});
