import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findProvider, saveProvider } from '../../src/engine/models/saved.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { sandboxDefaults } from '../../src/engine/study/sandbox-defaults.ts';
import { httpServer, ollamaServer } from '../models/servers.ts';
import { chromiumMissing, expectAccessible, openWorkbench, screenshots } from '../support/browser.ts';
import { describeUnless } from '../support/needs.ts';
import { tempDir } from '../support/temp.ts';
import { serving } from './providers.ts';

const KEY = 'made-up-key-7f3a';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

function dataFolder() {
  const data = tempDir();

  const store = openStore(data);
  onTestFinished(() => store.close());
  return { data, store };
}

describeUnless(chromiumMissing, 'the Settings view', () => {
  test('find a server, pull a model, preflight it, and add a provider whose key never comes back', async () => {
    const { data, store } = dataFolder();
    const ollama = await ollamaServer();
    saveProvider(store, 'ollama', { url: ollama.url });
    const lab = await httpServer(
      ({ headers }) => headers.authorization === `Bearer ${KEY}` && { data: [{ id: 'large' }] },
    );

    const { page } = await openWorkbench(data, { path: '/settings' });
    const received: Promise<string>[] = [];
    page.on('response', (response) => {
      if (response.url().includes('/rpc/settings/')) received.push(response.text().catch(() => ''));
    });
    await page.getByRole('option', { name: /Ollama.*1 model/ }).waitFor();
    await page.getByLabel('Pull a model').fill('nonesuch');
    await button(page, 'Pull').click();
    await page.getByRole('alert').getByText('could not pull nonesuch').waitFor();
    await page.getByLabel('Pull a model').fill('ollama pull gemma4:e2b');
    await page.keyboard.press('Enter');
    await page.getByRole('row', { name: /gemma4:e2b/ }).waitFor();
    await expectAccessible(page);

    await page.getByRole('row', { name: /gemma4:12b/ }).click();
    await button(page, 'Run preflight').click();
    await page.getByText('32,768 tokens').waitFor();
    await page.getByText('Passed').waitFor();
    await expectAccessible(page);
    await screenshots(page, 'settings-preflight');
    await button(page, 'Close').click();
    await page.getByRole('row', { name: /gemma4:12b.*32\.8k context/ }).waitFor();
    await screenshots(page, 'settings-models');
    await page.getByRole('option', { name: /llama\.cpp.*Not found/ }).click();
    await page.getByText('Its models could not be listed').waitFor();
    await screenshots(page, 'settings-missing');

    await button(page, 'Add provider').click();
    await page.getByLabel('Name', { exact: true }).fill('lab');
    await page.getByLabel('Address').fill('nowhere');
    await page.getByLabel('Key variable').fill('LAB_KEY');
    await page.getByText('Limits and overrides').click();
    await button(page, 'Save').click();
    await page.getByText('This must be an address').waitFor();
    await expectAccessible(page);
    await screenshots(page, 'settings-provider');
    await page.getByLabel('Address').fill(`${lab.url}/v1`);
    await button(page, 'Save').click();
    await page.getByRole('heading', { name: 'lab', exact: true }).waitFor();
    await page.getByLabel('API key').fill(KEY);
    await button(page, 'Save key').click();

    await page.getByRole('row', { name: /large/ }).click();
    await page.getByLabel('Input', { exact: true }).fill('0.25');
    await page.getByLabel('Output').fill('1.5');
    await button(page, 'Save price').click();
    await button(page, 'Close').click();
    await page.getByRole('row', { name: /large.*\$0\.25 in, \$1\.50 out/ }).waitFor();
    await screenshots(page, 'settings-key');

    expect(findProvider(store, 'lab').block.prices).toEqual({ large: { input: 0.25, output: 1.5 } });
    expect(readFileSync(join(data, '.env'), 'utf8')).toContain(KEY);
    expect((await Promise.all(received)).join() + (await page.content())).not.toContain(KEY);
  });

  test('check the sandboxes, set defaults, build the image with progress, and choose a theme', async () => {
    const { data, store } = dataFolder();
    let finishBuild = () => {};
    const engine = await serving((request, response) => {
      const say = (stream: string) => response.write(`${JSON.stringify({ stream })}\n`);
      if (request.url!.endsWith('/version')) return response.end('{"Version":"20.10.0"}');
      if (!request.url!.includes('/build')) return response.writeHead(404).end('{}');
      say(
        `Step 1/4 : FROM ${JSON.parse(new URL(request.url!, 'http://engine').searchParams.get('buildargs')!).BASE}\n`,
      );
      say('Step 2/4 : RUN apt-get update\n');
      finishBuild = () => response.end('{"error":"the mirror is down"}\n');
    });
    const cluster = await httpServer(() => undefined);
    const kubeconfig = JSON.stringify({
      clusters: [{ name: 'own', cluster: { server: cluster.url, 'insecure-skip-tls-verify': true } }],
      users: [{ name: 'own', user: {} }],
      contexts: [{ name: 'own', context: { cluster: 'own', user: 'own' } }],
      'current-context': 'own',
    });
    const env = {
      DOCKER_HOST: engine.replace('http', 'tcp'),
      KUBECONFIG: join(tempDir({ kubeconfig }), 'kubeconfig'),
    };
    const { page } = await openWorkbench(data, { path: '/settings/sandbox', env });

    const checks = page.getByRole('list', { name: 'Checks' });
    await checks.getByText('runs commands, with Python').waitFor({ timeout: 60_000 });
    await checks.getByText('will be built on first use').waitFor();
    await page.getByRole('radio', { name: 'Kubernetes' }).click();
    await page.getByLabel('Namespace').fill('research');
    await page.getByLabel('Sandboxes at once').fill('3');
    await button(page, 'Save defaults').click();
    await checks.getByText('container engine').waitFor({ state: 'hidden', timeout: 60_000 });
    expect(sandboxDefaults(store)).toMatchObject({
      type: 'kubernetes',
      concurrency: 3,
      kubernetes: { namespace: 'research' },
    });
    expect(cluster.heard).not.toEqual([]);

    await page.getByLabel('Base image').fill('own/debian');
    await button(page, 'Build the image').click();
    await page.getByText('step 2 of 4').waitFor();
    await expectAccessible(page);
    await screenshots(page, 'settings-sandbox');

    await page.getByRole('tab', { name: 'General' }).click();
    await page.getByText(data).waitFor();
    await expectAccessible(page);
    await screenshots(page, 'settings-general');
    await page.getByRole('radio', { name: 'Dark' }).click();
    expect(await page.locator('html').getAttribute('data-theme')).toBe('dark');

    await page.getByRole('tab', { name: 'Sandbox' }).click();
    await page.getByRole('log').getByText('FROM own/debian').waitFor();
    finishBuild();
    await page.getByRole('alert').getByText('the mirror is down').waitFor();
  });
});
