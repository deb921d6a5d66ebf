import ExcelJS from 'exceljs';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { putTree } from '../../src/engine/store/trees.ts';
import { logTo } from '../../src/engine/study/egress/log.ts';
import { importPath } from '../../src/engine/study/import/import.ts';
import { findRollout } from '../../src/engine/study/rollouts.ts';
import { readSteps } from '../../src/engine/trajectory/steps.ts';
import { chromiumMissing, expectAccessible, openWorkbench, screenshots } from '../support/browser.ts';
import { describeUnless } from '../support/needs.ts';
import { bash, call, ranStudy, write } from '../support/study.ts';
import { recorderIn, tempStore } from '../trajectory/support.ts';

const PATIENT = { timeout: 30_000 };
const gridOf = (page: Page) => page.getByRole('grid', { name: /^Steps of/ });
const cursorOf = (page: Page) => page.getByRole('gridcell', { selected: true });
const laneOf = (page: Page, name: string) =>
  page.getByRole('region', { name: new RegExp(`^Lane \\d: ${name}`) });
const detailOf = (page: Page, lane: number) =>
  page.getByRole('region', { name: `Selected step of lane ${lane}` });
const stepIn = (page: Page) => new URL(page.url()).searchParams.get('step');

const skill = (name: string) =>
  write(
    `context/harness/skills/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: Before any ${name} work\n---\nTake care.\n`,
  );
const echoes = (count: number) => Array.from({ length: count }, (_, index) => bash(`echo part ${index}`));

describeUnless(chromiumMissing, 'the replay viewer', () => {
  test('compares a task’s rollouts, finds the divergence, and forks with an edited harness', async () => {
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    const { data, model } = await ranStudy({
      spec: { k: 1 },
      plays: {
        async solver({ system, turn }) {
          if (system.includes('Sign off') && turn === 10) await held;
          const turns = [
            ...echoes(8),
            ...(system.includes('recount') ? [call('skill', { name: 'recount' })] : []),
            bash('echo $RANDOM$RANDOM$RANDOM'),
            write('output/sums.csv', `name,sum\nrent,10\nfood,${system.includes('recount') ? 25 : 20}\n`),
            ...(system.includes('Sign off') ? [bash('echo signed off')] : []),
          ];
          return turns[turn] ?? { text: 'Done.' };
        },
        invariant: [skill('recount'), skill('unused')],
      },
    });
    const { page } = await openWorkbench(data, { path: '/replay' });
    await page.getByRole('button', { name: 'Replay d/t1' }).click();

    await expect.poll(() => cursorOf(page).textContent(), PATIENT).toContain('recount');
    expect(await gridOf(page).getAttribute('aria-label')).toBe('Steps of base1, inv1, dom1, agg1');
    expect(await cursorOf(page).getByRole('link').getAttribute('href')).toMatch(
      /^\/harnesses\/tree\/\w+\?file=skills%2Frecount%2FSKILL.md$/,
    );
    await page.getByText('Scripted', { exact: true }).waitFor();
    await laneOf(page, 'dom1').getByText('sampling noise').waitFor();
    await page.getByRole('button', { name: '5 matching steps' }).click();
    await gridOf(page).getByText('echo part 3').first().waitFor();
    await gridOf(page).focus();
    await page.keyboard.press('Home');
    await page.keyboard.press('d');
    await expect.poll(() => stepIn(page), PATIENT).toBe('1:11');
    await detailOf(page, 2).getByText('Take care.').waitFor();
    await expectAccessible(page);
    await screenshots(page, 'replay');

    await laneOf(page, 'inv1').getByRole('button', { name: 'unused' }).click();
    const effects = page.getByRole('list', { name: 'Effects of the edits' }).getByRole('listitem');
    expect(await effects.allTextContents()).toEqual([
      'inv1skill unusednever fired',
      'inv1skill recountfired at 11',
    ]);
    await page.getByRole('region', { name: 'skills/unused/SKILL.md' }).getByText('Take care.').waitFor();

    await page.getByRole('tab', { name: 'Deliverables' }).click();
    await expect.poll(() => page.locator('[data-changed]').allTextContents(), PATIENT).toEqual(['25']);

    await gridOf(page).getByText('output/sums.csv').first().click();
    await page.getByRole('tab', { name: 'Request' }).click();
    await detailOf(page, 2).locator('summary', { hasText: 'system' }).getByText('differs').waitFor();
    const [saved] = await Promise.all([
      page.waitForEvent('download'),
      detailOf(page, 1).getByRole('button', { name: 'Save the request' }).click(),
    ]);
    const sent = model.of('solver').map(({ messages }) => messages.map(({ content }) => content));
    const request = JSON.parse(readFileSync(await saved.path(), 'utf8'));
    expect(sent).toContainEqual(request.messages.map(({ content }: { content: string }) => content));

    const asked = model.requests.length;
    await page.getByRole('button', { name: 'Fork', exact: true }).click();
    const dialog = page.getByRole('dialog', { name: 'Fork base1 at step 12' });
    await dialog.locator('.view-line').first().click();
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.insertText('Sign off at the end.');
    await screenshots(page, 'replay-fork');
    await dialog.getByRole('button', { name: 'Fork', exact: true }).click();

    await laneOf(page, 'fork@12').getByRole('img', { name: 'Running' }).waitFor();
    await page.getByRole('button', { name: 'Follow' }).click();
    await cursorOf(page).getByText('output/sums.csv').waitFor();
    await screenshots(page, 'replay-live');
    release();
    await cursorOf(page).getByText('Done.').waitFor();
    await gridOf(page).getByText('echo signed off').waitFor();
    await laneOf(page, 'fork@12').getByRole('button', { name: 'systemprompt' }).waitFor();
    await screenshots(page, 'replay-request');
    await page.getByRole('tab', { name: 'Step' }).click();
    await laneOf(page, 'fork@12')
      .getByRole('button', { name: /^drift at/ })
      .click();
    await detailOf(page, 5).getByText('not the one on record at step 11 of base1').waitFor();
    await expect
      .poll(() => model.requests.slice(asked).map(({ turn }) => turn), PATIENT)
      .toEqual([9, 10, 11]);
    await gridOf(page)
      .getByRole('gridcell')
      .filter({ has: page.getByTitle('Forked here') })
      .getByText('output/sums.csv')
      .waitFor();
    await screenshots(page, 'replay-forked');
  });

  test('searches past what is on screen, keeps notes, and holds its place while a lane grows', async () => {
    const store = tempStore();
    const lanes = [recorderIn(store), recorderIn(store)] as const;
    const run = (lane: 0 | 1, command: string, more = {}) =>
      lanes[lane].add({
        kind: 'call',
        tool: 'bash',
        args: JSON.stringify({ command }),
        output: 'ok',
        ...more,
      });
    store.write(() => {
      for (let step = 1; step <= 400; step++)
        run(
          0,
          `check ${step}`,
          step === 300 ? { output: `${'filler\n'.repeat(9000)}the 針 needle`, failed: true } : {},
        );
      for (let step = 1; step <= 20; step++) run(1, `check ${step}`);
    });
    const reason = 'Not on the allow list.';
    logTo(store, lanes[0].trajectory)({ method: 'GET', host: 'example.test', port: 80, path: '/key' })({
      verdict: 'refused',
      reason,
      address: null,
      sent: 0,
      received: 0,
    });
    const ids = lanes.map(({ trajectory }) => trajectory).join();
    const { page } = await openWorkbench(store.dir, { path: `/replay?lanes=${ids},ffffffff&step=0:400` });
    await page.getByRole('note').getByText('ffffffff').waitFor();
    await cursorOf(page).getByText('blocked').waitFor();
    await detailOf(page, 1).getByText(reason).waitFor();

    await page.keyboard.press('/');
    await page.getByRole('searchbox').fill('針 NEEDLE');
    await page.getByRole('option').click();
    await detailOf(page, 1).locator('mark', { hasText: '針 needle' }).waitFor();
    await detailOf(page, 1).getByText('Characters 62,005–63,012 of 63,012').waitFor();
    await expectAccessible(page);

    await cursorOf(page).click();
    await page.keyboard.press('c');
    await page.getByRole('textbox', { name: 'Note' }).fill('It went <b>wrong</b> here');
    await page.keyboard.press('ControlOrMeta+Enter');
    await detailOf(page, 1).getByText('It went <b>wrong</b> here').waitFor();
    await page.reload();
    await detailOf(page, 1).getByText('It went <b>wrong</b> here').waitFor();

    // The second lane catches up, which folds a hundred rows above the view.
    const { y } = (await cursorOf(page).boundingBox())!;
    store.write(() => {
      for (let step = 21; step <= 120; step++) run(1, `check ${step}`);
    });
    await laneOf(page, lanes[1].trajectory).getByText('120 steps').waitFor();
    expect((await cursorOf(page).boundingBox())!.y).toBe(y);

    await page.keyboard.press('u');
    await expect.poll(() => gridOf(page).count(), PATIENT).toBe(2);
    await page.keyboard.press('l');
    await page.keyboard.press('k');
    await expect.poll(() => stepIn(page), PATIENT).toBe('1:119');
    await detailOf(page, 1).getByText('check 300').waitFor();
    await page.keyboard.press('Space');
    await expect.poll(() => stepIn(page), PATIENT).toBe('1:120');
    await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  });

  test('shows workbooks and images, and HTML with no script or request', async () => {
    const { store, data, view } = await ranStudy({ spec: { k: 1 } });
    const ids = view()
      .tasks[0]!.rollouts.slice(0, 2)
      .map(({ id }) => id);
    for (const [index, id] of ids.entries()) {
      const workbook = new ExcelJS.Workbook();
      // The second has its columns in another order, one row more and one cell changed.
      workbook.addWorksheet('Sums').addRows(
        index === 0
          ? [
              ['name', 'sum'],
              ['rent', 10],
              ['食費', 20],
            ]
          : [
              ['sum', 'name'],
              [7, 'fuel'],
              [10, 'rent'],
              [21, '食費'],
            ],
      );
      const files = Object.entries({
        'book.xlsx': Buffer.from(await workbook.xlsx.writeBuffer()),
        'icon.png': readFileSync('resources/icon.png'),
        'page.html': Buffer.from(
          '<h1>Report</h1><script>document.body.textContent = "ran"</script><img src="/probe.png"><link rel="stylesheet" href="/probe.css"><a href="/probe">More</a>',
        ),
      });
      store.write(() =>
        store.run(
          'UPDATE jobs SET output = ? WHERE id = ?',
          putTree(store, new Map(files.map(([path, bytes]) => [path, { bytes }]))),
          id,
        ),
      );
    }
    const { page } = await openWorkbench(data, { path: `/replay?lanes=${ids.join()}&tab=deliverables` });
    const requested: string[] = [];
    page.on('request', (request) => requested.push(request.url()));
    await expect.poll(() => page.locator('[data-changed]').allTextContents(), PATIENT).toEqual(['21']);
    await screenshots(page, 'replay-workbook');

    await page.getByRole('option', { name: 'icon.png' }).click();
    await expect
      .poll(
        () =>
          page
            .getByRole('img', { name: 'icon.png' })
            .first()
            .evaluate((image: HTMLImageElement) => image.naturalWidth),
        PATIENT,
      )
      .toBeGreaterThan(0);

    await page.getByRole('option', { name: 'page.html' }).click();
    const frame = page.getByTitle('page.html', { exact: true }).and(page.locator('iframe')).first();
    await frame.contentFrame().getByRole('heading', { name: 'Report' }).waitFor();
    expect(await frame.getAttribute('sandbox')).toBe('');
    expect(await frame.contentFrame().getByRole('link').count()).toBe(0);
    expect(requested.filter((url) => url.includes('probe'))).toEqual([]);
  });

  test('imports a dropped file, says what it left out, and exports it again', async () => {
    const { page } = await openWorkbench(tempStore().dir, { path: '/replay' });
    await page.getByRole('heading', { name: 'Nothing to replay yet' }).waitFor();
    await page.getByRole('link', { name: 'Library' }).click();
    await page.getByRole('heading', { name: 'No lessons yet' }).waitFor();
    const log = [
      { type: 'thread.started', thread_id: 't' },
      {
        type: 'item.completed',
        item: {
          id: 'a',
          type: 'command_execution',
          command: 'ls inputs',
          aggregated_output: 'a.csv',
          exit_code: 0,
        },
      },
    ];
    await page.evaluate(
      (text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], 'run.jsonl'));
        dispatchEvent(new DragEvent('drop', { dataTransfer, cancelable: true }));
      },
      `${log.map((event) => JSON.stringify(event)).join('\n')}\n{"type":"item.comp`,
    );
    await page
      .getByRole('dialog', { name: /^Imported with/ })
      .getByRole('button', { name: 'Close' })
      .click();
    await gridOf(page).getByText('ls inputs').waitFor();

    await page.getByRole('button', { name: 'Actions for lane 1' }).click();
    const [saved] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'Export as ATIF' }).click(),
    ]);
    expect(saved.suggestedFilename()).toBe('run.atif.json');
    expect(readFileSync(await saved.path(), 'utf8')).toMatch(
      /"schema_version": ?"ATIF-v1[^]*ls inputs[^]*a\.csv/,
    );
  });
});

const SHARED_DATA = resolve('../shared/data');
const sharedMissing = existsSync(SHARED_DATA) ? undefined : `There is no ${SHARED_DATA}.`;

describeUnless(chromiumMissing ?? sharedMissing, 'other tools’ trajectories', () => {
  test('each one displays, with every step and its output', async () => {
    const store = tempStore();
    const imported = await Promise.all(
      ['atif', 'executor-logs'].map((folder) => importPath(store, join(SHARED_DATA, folder))),
    );
    const ids = imported.flatMap(({ rollouts }) => rollouts);
    expect(ids).toHaveLength(6);
    const { page } = await openWorkbench(store.dir, { path: '/replay' });
    for (const id of ids) {
      const { label, trajectory } = findRollout(store, id);
      const steps = readSteps(store, trajectory);
      await page.getByRole('button', { name: `Replay ${label}` }).click();
      await cursorOf(page).waitFor();
      for (const { seq, output, text, kind } of steps) {
        const expected = [output, kind === 'call' ? '' : text].find(Boolean)?.slice(0, 200) ?? `${seq} ·`;
        await expect.poll(() => detailOf(page, 1).textContent(), PATIENT).toContain(expected);
        expect(await cursorOf(page).textContent()).toMatch(new RegExp(`^${seq}\\D`));
        await page.keyboard.press('j');
      }
      await page.getByRole('main').getByRole('link', { name: 'Replay' }).click();
    }
  });
});
