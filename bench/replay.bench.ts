// The replay viewer, through the built page in Chromium. Arguments: how many steps to store, and a folder
// in which to keep them for the next run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, type Page } from 'playwright-core';
import { builtPath } from '../src/engine/paths.ts';
import { seededRandom } from '../src/engine/random.ts';
import { openStore, type Store } from '../src/engine/store/store.ts';
import { alignSteps } from '../src/engine/trajectory/align.pure.ts';
import type { OutlineStep } from '../src/engine/trajectory/outline.pure.ts';
import { Recorder } from '../src/engine/trajectory/recorder.ts';
import { indexSteps } from '../src/engine/trajectory/search-index.ts';
import { chromiumMissing, chromiumPath } from '../tests/support/browser.ts';

const STEPS = Number(process.argv[2] ?? 1_000_000);
const KEPT = process.argv[3];
const LANE = 10_000;

const line = (name: string, figure: string) => console.log(`${name.padEnd(58)}${figure}`);
const ms = (value: number) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)]!;

const { random, below } = seededRandom('replay');
const WORDS = [
  'the',
  'total',
  'error',
  '売上',
  ...Array.from({ length: 5000 }, () => below(36 ** 6).toString(36)),
];
/** Picked by Zipf's law. */
const words = (count: number) =>
  Array.from({ length: count }, () => WORDS[Math.floor(WORDS.length ** random()) - 1]).join(' ');
const command = () =>
  `${['cat', 'grep -n', 'python3 check.py', 'wc -l'][below(4)]} ${words(2)} inputs/ledger_${below(5000)}.csv`;
const commands = (count: number) => Array.from({ length: count }, command);

/** One step in twenty is dropped, added to or changed. */
function varied(original: string[]) {
  return original
    .flatMap((step) => [[], [step, command()], [`${step} | head`]][below(60)] ?? [step])
    .concat(commands(200))
    .slice(0, original.length);
}

function alignment() {
  const outline = (titles: string[]) =>
    titles.map(
      (title, index) =>
        ({ seq: index + 1, parent: null, kind: 'call', tool: 'bash', title, argsHash: title }) as OutlineStep,
    );
  const shapes = {
    like: (original: string[]) => varied(original),
    unlike: (original: string[]) => original.map(() => `${command()} ${random()}`),
  };
  for (const [name, shape] of Object.entries(shapes)) {
    const [small, large] = [LANE, LANE * 10].map((length) => {
      const original = commands(length);
      const lanes = [1, 2, 3, 4].map(() => outline(shape(original)));
      const before = process.cpuUsage();
      alignSteps(lanes);
      return process.cpuUsage(before).user / 1000;
    });
    line(`align 4 ${name} lanes of 10,000 steps (CPU)`, ms(small!));
    line('  of 100,000', `${ms(large!)}, ${(large! / small!).toFixed(1)} times as long`);
  }
  line('  peak memory of this process', `${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB`);
}

function fill(store: Store) {
  const record = (model: string, steps: string[], outputOf: (step: string) => string) => {
    const recorder = new Recorder(store, { executor: 'builtin', model, scripted: true });
    store.write(() => {
      for (const step of steps) {
        const usage = { input: 2000 + below(9000), output: below(300), cached: 0 };
        const args = JSON.stringify({ command: step });
        recorder.add({
          kind: 'call',
          tool: 'bash',
          args,
          output: outputOf(step),
          failed: below(400) === 0,
          ms: below(900),
          usage,
        });
      }
    });
  };
  const original = commands(LANE);
  for (let lane = 0; lane < 4; lane++)
    record('like', varied(original), (step) => `${step}: the total is ${step.length}`);
  for (let lane = 4; lane < Math.max(8, STEPS / LANE); lane++)
    record('unlike', commands(LANE), () => words(12));
  record('huge', ['cat huge.log'], () =>
    `${words(2000)}\n`.repeat(5000).padEnd(50e6, 'line\n').slice(0, 50e6),
  );
  indexSteps(store);
}

const lanesOf = (store: Store, model: string) =>
  store
    .all<{ id: string }>('SELECT id FROM trajectories WHERE model = ? ORDER BY created_at LIMIT 4', model)
    .map(({ id }) => id)
    .join();

// These run in the page, as text, since the bundler's helpers do not exist there.

/** Resolves with the time from `act` until a frame that shows `selector`. */
const timeUntil = (page: Page, act: string, selector: string) =>
  page.evaluate<number>(`(async () => {
    const started = performance.now();
    ${act};
    do await new Promise(requestAnimationFrame); while (!(${selector}));
    return performance.now() - started;
  })()`);

const go = (path: string) => `history.pushState(null, '', ${JSON.stringify(path)})`;

const watchFrames = (page: Page) =>
  page.evaluate(`{
    const frames = (window.frameTimes = []);
    let last;
    const tick = (now) => {
      if (last) frames.push(now - last);
      last = now;
      if (window.frameTimes === frames) requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }`);

const watchedFrames = (page: Page) =>
  page.evaluate<number[]>('{ const frames = frameTimes; frameTimes = null; frames }');

async function lanes(page: Page, name: string, ids: string) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const metric = async (wanted: string) =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === wanted)!.value;

  await page.goto('/replay');
  await page.getByRole('heading', { name: 'Nothing to replay yet' }).waitFor();
  line(
    `open 4 ${name} lanes of 10,000 steps`,
    ms(await timeUntil(page, go(`/replay?lanes=${ids}`), `document.querySelector('[role=grid] [role=row]')`)),
  );
  await page.getByRole('heading', { name: 'Output' }).first().waitFor();

  const busyBefore = await metric('TaskDuration');
  await watchFrames(page);
  await page.evaluate(`(async () => {
    const grid = document.querySelector('[role=grid]');
    for (let frame = 0; frame < 300; frame++) {
      grid.scrollTop += 84;
      await new Promise(requestAnimationFrame);
    }
  })()`);
  const frames = await watchedFrames(page);
  const busy = (((await metric('TaskDuration')) - busyBefore) * 1000) / frames.length;
  line(
    '  scroll 3 rows a frame: frames under 20 ms',
    `${((100 * frames.filter((frame) => frame < 20).length) / frames.length).toFixed(1)}%`,
  );
  line(
    '  95th percentile, and CPU of the page’s thread a frame',
    `${ms(quantile(frames, 0.95))}, ${ms(busy)}`,
  );
  line('  heap, before any forced collection', `${((await metric('JSHeapTotalSize')) / 1e6).toFixed(0)} MB`);
}

async function search(page: Page, steps: number) {
  await page.goto('/replay');
  await page.getByRole('button', { name: 'Search' }).click();
  const type = (text: string) => `
    const input = document.querySelector('input[type=search]');
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(input, ${JSON.stringify(text)});
    input.dispatchEvent(new Event('input', { bubbles: true }))`;
  console.log(`search ${steps.toLocaleString('en-US')} steps, from the key press to the first page`);
  for (const text of ['ledger', 'the', 'total error', '売上', 'ledger_4242.csv', 'nowhere to be found']) {
    const shown = `document.querySelector('[role=listbox] mark')?.textContent === ${JSON.stringify(text)} || ${text.startsWith('nowhere')} && document.body.innerText.includes('No step holds')`;
    line(`  "${text}"`, ms(await timeUntil(page, type(text), shown)));
  }
}

async function hugeOutput(page: Page, id: string) {
  await page.goto('/replay');
  await page.getByRole('heading', { name: 'Nothing to replay yet' }).waitFor();
  await watchFrames(page);
  const shows = (text: string) => `document.body.textContent.includes(${JSON.stringify(text)})`;
  line(
    'open a step with a 50 MB output',
    ms(await timeUntil(page, go(`/replay?lanes=${id}`), shows('20,000 of 50,000,000'))),
  );
  line(
    '  go to its end',
    ms(
      await timeUntil(
        page,
        `document.querySelector('[aria-label=End]').click()`,
        shows('50,000,000 of 50,000,000'),
      ),
    ),
  );
  line('  the longest frame meanwhile', ms(quantile(await watchedFrames(page), 1)));
}

async function throughThePage(dir: string) {
  const store = openStore(dir);
  const stored = () => store.one<{ steps: number }>('SELECT count(*) AS steps FROM steps').steps;
  if (stored() === 0) fill(store);

  const ui = spawn(process.execPath, [builtPath('cli.js'), 'ui', '--no-open', '--port', '0', '--data', dir]);
  const browser = await chromium.launch({ executablePath: chromiumPath });
  try {
    const [url] = await once(createInterface(ui.stdout), 'line');
    const page = await browser.newPage({
      baseURL: new URL(url).origin,
      viewport: { width: 1440, height: 900 },
    });
    await page.goto(`/replay${new URL(url).hash}`);
    await lanes(page, 'like', lanesOf(store, 'like'));
    await lanes(page, 'unlike', lanesOf(store, 'unlike'));
    await search(page, stored());
    await hugeOutput(page, lanesOf(store, 'huge'));
  } finally {
    await browser.close();
    ui.kill();
    await once(ui, 'close');
    store.close();
  }
}

alignment();
if (chromiumMissing) console.log(chromiumMissing);
else {
  const dir = KEPT ?? mkdtempSync(join(tmpdir(), 'tackroom-bench-'));
  await throughThePage(dir).finally(() => KEPT ?? rmSync(dir, { recursive: true }));
}
line('load average', loadavg()[0]!.toFixed(1));
