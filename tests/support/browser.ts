import axe from 'axe-core';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { listProviders, saveProvider } from '../../src/engine/models/saved.ts';
import { builtPath } from '../../src/engine/paths.ts';
import { openStore } from '../../src/engine/store/store.ts';
import { serving } from '../window/providers.ts';

const onPath = (name: string) => (process.env.PATH ?? '').split(delimiter).map((dir) => join(dir, name));

export const chromiumPath = [
  process.env.TACKROOM_CHROMIUM,
  ...['chromium', 'chromium-browser', 'google-chrome'].flatMap(onPath),
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
].find((path) => path && existsSync(path));

export const chromiumMissing = chromiumPath
  ? undefined
  : 'Chromium is not on PATH. Install it, or set TACKROOM_CHROMIUM.';

/** Starts the built `tackroom ui`, until the test ends. */
export async function startUi(dataDir: string, { port = 0, env = {} as NodeJS.ProcessEnv } = {}) {
  const args = [builtPath('cli.js'), 'ui', '--no-open', '--port', String(port), '--data', dataDir];
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const closed = once(child, 'close');
  const stop = async (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return (await closed)[0] as number | null;
  };
  onTestFinished(async () => void (await stop()));

  const [url] = await Promise.race([once(createInterface(child.stdout), 'line'), closed.then(() => [])]);
  if (!url) throw new Error(`tackroom ui did not start: ${errors}`);
  const { origin, hash } = new URL(url);
  return { url: url as string, origin, token: hash.replace('#token=', ''), stop };
}

/**
 * Opens the workbench at `path`. The test fails if the page logs an error, throws, or asks for anything
 * outside. A test that causes errors on purpose checks them and empties `problems`.
 */
export async function openWorkbench(dataDir: string, { path = '/', env = {} as NodeJS.ProcessEnv } = {}) {
  // First launch looks for servers and an engine. It finds only those that the test names.
  const url = await serving((request) => request.socket.destroy());
  const store = openStore(dataDir);
  for (const { name, saved } of listProviders(store))
    if (!saved && name !== 'embedded') saveProvider(store, name, { url });
  store.close();
  const DOCKER_HOST = url.replace('http', 'tcp');
  const ui = await startUi(dataDir, { env: { DOCKER_HOST, ...env } });
  // Nothing but loopback resolves, so a stray request is recorded without ever leaving.
  const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const browser = await chromium.launch({ executablePath: chromiumPath, args });
  const context = await browser.newContext({ baseURL: ui.origin, viewport: { width: 1440, height: 900 } });
  const problems: string[] = [];
  onTestFinished(async () => {
    const found = [...problems];
    await browser.close();
    expect(found).toEqual([]);
  });

  context.on('weberror', (error) => problems.push(error.error().stack ?? error.error().message));
  context.on('console', (message) => {
    // Chromium logs each InputError and OutageError, which the page shows by design.
    const refusal = message.location().url.includes('/rpc/') && /status of (400|503)/.test(message.text());
    if (message.type() === 'error' && !refusal)
      problems.push(`${message.text()} (${message.location().url})`);
  });
  context.on('request', (request) => {
    const url = new URL(request.url());
    if (url.protocol !== 'data:' && url.origin !== ui.origin) problems.push(`Outside request: ${url}`);
  });

  const page = await context.newPage();
  await page.goto(`${path}#token=${ui.token}`);
  await page.getByRole('navigation', { name: 'Views' }).waitFor();
  return { ...ui, page, problems };
}

/** Fails on any serious or critical finding of axe in what the page now shows. */
export async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run({ resultTypes: ['violations'] })`);
  const findings = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html.slice(0, 160)}\n${node.failureSummary}`),
    );
  expect(findings).toEqual([]);
}

/** Saves `<name>-dark.png` and `<name>-light.png` in the folder named by TACKROOM_SCREENSHOTS, if it is set. */
export async function screenshots(page: Page, name: string) {
  const dir = process.env.TACKROOM_SCREENSHOTS;
  if (!dir) return;
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
    );
    await page.screenshot({ path: join(dir, `${name}-${colorScheme}.png`), animations: 'disabled' });
  }
}
