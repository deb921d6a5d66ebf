// The built workbench in Chromium: how soon it is usable, and how it keeps up while 16 rollouts stream.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium } from 'playwright-core';
import { textFiles } from '../src/engine/files.ts';
import { writeFolder } from '../src/engine/folder.ts';
import { serveScript } from '../src/engine/models/scripted/server.ts';
import { builtPath } from '../src/engine/paths.ts';
import { openStore } from '../src/engine/store/store.ts';
import { chromiumMissing, chromiumPath } from '../tests/support/browser.ts';
import { largeStudy } from './support/large-study.ts';

const TASKS = Number(process.argv[2] ?? 500);
const STREAMS = 16;
const TURN_MS = 500;
const WATCHED_STEPS = 16;
const LOADS = 5;

const quantile = (values: number[], share: number) =>
  Math.round(values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN);

async function serve(data: string) {
  const args = [builtPath('cli.js'), 'ui', '--no-open', '--port', '0', '--data', data];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [address] = await once(createInterface(child.stdout), 'line');
  const { origin, hash } = new URL(address);
  return {
    at: (path: string) => origin + path + hash,
    async call(procedure: string, json: unknown) {
      const headers = {
        authorization: `Bearer ${hash.replace('#token=', '')}`,
        'content-type': 'application/json',
      };
      const response = await fetch(`${origin}/rpc/studies/${procedure}`, {
        method: 'POST',
        headers,
        body: JSON.stringify({ json }),
      });
      if (!response.ok) throw new Error(await response.text());
      return (await response.json()).json;
    },
    async stop() {
      child.kill();
      await once(child, 'close');
    },
  };
}

type Ui = Awaited<ReturnType<typeof serve>>;

/** From the start of navigation, with an empty cache, to the frame that holds every selector. */
async function load(browser: Browser, address: string, selectors: string[]) {
  const times: number[] = [];
  let monaco = false;
  for (let i = 0; i < LOADS; i++) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.on('request', (request) => (monaco ||= /monaco/.test(request.url())));
    await page.addInitScript(`window.usable = new Promise(function look(resolve) {
      const ready = ${JSON.stringify(selectors)}.every((selector) => document.querySelector(selector));
      requestAnimationFrame(() => (ready ? resolve(performance.now()) : look(resolve)));
    })`);
    await page.goto(address);
    times.push(await page.evaluate<number>('usable'));
    await page.close();
  }
  return { 'median ms': quantile(times, 0.5), 'worst ms': quantile(times, 1), 'loads Monaco': monaco };
}

/** Each command holds the time at which the model sent it. The page notes when that is first drawn in each place. */
const WATCH = `
  window.seen = { graph: new Map(), trajectory: new Map() };
  window.longTasks = [];
  const since = Date.now();
  const places = { graph: '[aria-label="Stage graph"]', trajectory: '[aria-label^="Steps of"]' };
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({ type: 'longtask' });
  new MutationObserver(() => requestAnimationFrame(() => {
    for (const [place, selector] of Object.entries(places))
      for (const [, sent] of document.querySelector(selector)?.textContent.matchAll(/sent-(\\d{13})/g) ?? [])
        if (sent > since && !seen[place].has(sent)) seen[place].set(sent, Date.now() - sent);
  })).observe(document.body, { subtree: true, childList: true, characterData: true });`;

async function stream(browser: Browser, ui: Ui, dir: string) {
  const streaming = new Set<string>();
  const watching = new EventTarget();
  const begun = once(watching, 'begin');
  const model = await serveScript(async ({ messages }) => {
    streaming.add(messages.find(({ role }) => role === 'user')?.content ?? '');
    await begun;
    await sleep(TURN_MS * (0.5 + Math.random()));
    return { calls: [{ name: 'bash', args: { command: `echo sent-${Date.now()}` } }] };
  });
  const ids = Array.from({ length: TASKS }, (_, i) => `domain-${i % 20}/task-${i}`);
  await writeFolder(join(dir, 'tasks'), textFiles(ids.map((id) => [`${id}/task.md`, `Do ${id}.`])));
  const local = { url: model.url, concurrency: STREAMS, context: 1e6, tools: 'native', scripted: true };
  const text = JSON.stringify({
    tasks: './tasks',
    arms: ['base'],
    providers: { local },
    models: { solver: 'local/m' },
    sandbox: { type: 'embedded', concurrency: STREAMS },
    limits: { turns: 1000 },
  });
  const id = await ui.call('start', { text, path: join(dir, 'study.yaml') });
  try {
    while (streaming.size < STREAMS) await sleep(100);
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(ui.at(`/studies/${id}?job=rollout:base1`));
    await page.getByRole('region', { name: 'Steps of base1' }).waitFor();
    await page.evaluate(WATCH);
    watching.dispatchEvent(new Event('begin'));
    while ((await page.evaluate<number>('seen.trajectory.size')) < WATCHED_STEPS) await sleep(500);

    const delays = async (place: string) => {
      const ms = await page.evaluate<number[]>(`[...seen.${place}.values()]`);
      return { count: ms.length, 'median ms': quantile(ms, 0.5), 'worst ms': quantile(ms, 1) };
    };
    const long = await page.evaluate<number[]>('longTasks');
    return {
      'model’s reply to the graph': await delays('graph'),
      'model’s reply to the trajectory': await delays('trajectory'),
      'main-thread tasks over 50 ms': { count: long.length, 'worst ms': Math.round(Math.max(0, ...long)) },
    };
  } finally {
    await ui.call('stop', { id });
    await model.close();
  }
}

/** A costly answer is reused for a while, so its real cost is the worst time. */
async function timeQueries(ui: Ui, id: string) {
  const { leadingRun: run } = await ui.call('get', { id });
  const inputs = {
    get: { id },
    run: { id, run },
    stream: { id, arm: 'harness2', seed: 1 },
    standings: { id },
    progress: { id },
    list: undefined,
  };
  const rows: Record<string, object> = {};
  for (const [procedure, input] of Object.entries(inputs)) {
    const times = [];
    for (let i = 0; i < LOADS; i++) {
      const started = performance.now();
      await ui.call(procedure, input);
      times.push(performance.now() - started);
    }
    rows[procedure] = { 'median ms': quantile(times, 0.5), 'worst ms': quantile(times, 1) };
  }
  return rows;
}

if (chromiumMissing) {
  console.log(`Skipped: ${chromiumMissing}`);
} else {
  const dir = mkdtempSync(join(tmpdir(), 'tackroom-bench-'));
  const store = openStore(join(dir, 'data'));
  const large = await largeStudy(store, TASKS * 63);
  store.close();
  const ui = await serve(join(dir, 'data'));
  const browser = await chromium.launch({ executablePath: chromiumPath });
  try {
    console.log(`A finished study of ${TASKS} tasks, two arms, three seeds and k=5`);
    console.table({
      'list of studies': await load(browser, ui.at('/studies'), ['tbody tr']),
      'the study': await load(browser, ui.at(`/studies/${large}`), ['[data-node]', '[role=option]']),
    });
    console.table(await timeQueries(ui, large));
    console.log(
      `${STREAMS} scripted rollouts of a ${TASKS}-task study, each taking a step about every ${TURN_MS} ms`,
    );
    console.table(await stream(browser, ui, dir));
  } finally {
    await browser.close();
    await ui.stop();
    rmSync(dir, { recursive: true });
  }
}
