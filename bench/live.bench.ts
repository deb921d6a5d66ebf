// Whether a real model does the work, and whether Harness² improves it. The variables are those of `npm run test:live`
// in docs/models.md. The baseline asks one question with the inputs shown, and saves the reply's last code block.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { parse, stringify } from 'yaml';
import { groupBy, mean } from '../src/engine/collections.pure.ts';
import { codeBlocksIn } from '../src/engine/executors/builtin/constrained/blocks.ts';
import { textOf } from '../src/engine/files.ts';
import { formatScore } from '../src/engine/figures.pure.ts';
import { preflightModel } from '../src/engine/models/catalog.ts';
import type { Provider } from '../src/engine/models/chat.ts';
import { keysFrom } from '../src/engine/models/keys.ts';
import { withProvider } from '../src/engine/models/providers.ts';
import { settingsOf } from '../src/engine/models/settings.ts';
import { builtPath } from '../src/engine/paths.ts';
import { openStore } from '../src/engine/store/store.ts';
import { planStudy } from '../src/engine/study/plan.ts';
import { reportOf } from '../src/engine/study/report/report.ts';
import { readStudy } from '../src/engine/study/spec.ts';
import { listStudies } from '../src/engine/study/studies.ts';
import type { Task } from '../src/engine/tasks/task.ts';
import { fenced } from '../src/engine/text.pure.ts';
import { describeArms, describeStages } from '../tests/live/figures.ts';
import { scriptOf, write } from '../tests/support/plays.ts';
import { withCliStudy } from './support/cli-study.ts';

const { env } = process;
const { LIVE } = await import('../tests/live/providers.ts').catch((error: Error) => {
  console.log(`Skipped. ${error.message}`);
  process.exit();
});

const suite = env.TACKROOM_LIVE_TASKS ?? 'starter';
const tasks = suite.startsWith('starter') ? suite : resolve(suite);
const select = { perDomain: env.TACKROOM_LIVE_PER_DOMAIN ? Number(env.TACKROOM_LIVE_PER_DOMAIN) : undefined };
const arms: unknown[] = parse(
  env.TACKROOM_LIVE_ARMS ?? '[question, base, lean, { method: best-of-k, k: 3 }, harness2]',
);

const dir = mkdtempSync(join(tmpdir(), 'tackroom-live-'));
const data = env.TACKROOM_DATA ?? join(dir, 'data');
const file = join(dir, 'study.yaml');

async function askOnce({ name, block, model }: (typeof LIVE)[number]) {
  const store = openStore(data);
  const { signal } = new AbortController();
  const [settings, keys] = [settingsOf(name, block), keysFrom([])];
  const profile = await preflightModel(store, `${name}/${model}`, { signal }, { settings, keys });
  const { runs } = await planStudy(readStudy(file), store);
  store.close();

  async function ask(provider: Provider, { id, domain, prompt, inputs }: Task) {
    const shown = Array.from(
      await inputs(),
      ([path, { bytes }]) => `inputs/${path}:\n${fenced(textOf(bytes))}`,
    );
    const closing = "Think it through, and end with the file's whole content in one code block.";
    const content = [prompt.trim(), ...shown, closing].join('\n\n');
    const request = { messages: [{ role: 'user', content } as const], tools: [] };
    const reply = await provider.chat(model, request, { ...profile, signal });
    const path = /output\/[\w./-]*\w/.exec(prompt)?.[0];
    return { id, domain, path, content: codeBlocksIn(reply.content).at(-1)?.code };
  }

  const slots = pLimit(profile.slots ?? 1);
  const asked = new Set(runs.map(({ task }) => task));
  return withProvider(name, settings, keys, (provider) =>
    Promise.all(Array.from(asked, (task) => slots(ask, provider, task))),
  );
}

/** A script only hands the real model's answer in, so that the task's own grader scores it. */
async function oneQuestion(live: (typeof LIVE)[number]) {
  const scores: { domain: string; score: number }[] = [];
  const answers = await askOnce(live);
  for (const { id, domain, path, content } of answers) {
    const handIn = path && content ? [write(path, content)] : [];
    const spec = { tasks, select: { tasks: [id] }, arms: ['base'] };
    const score = await withCliStudy(
      { script: scriptOf({ solver: handIn }), spec, sandbox: 'docker', slots: 1 },
      ({ store, study }) => reportOf(store, study).arms[0]!.mean!,
    );
    scores.push({ domain, score });
  }
  const meanOf = (some: typeof scores) => formatScore(mean(some.map(({ score }) => score)));
  const domains = Array.from(
    groupBy(scores, ({ domain }) => domain),
    ([name, own]) => `${name} ${meanOf(own)}`,
  );
  console.log(`One question: mean score ${meanOf(scores)} (${domains.join(', ')})`);
}

function study() {
  spawnSync(process.execPath, [builtPath('cli.js'), '--data', data, 'run', file], { stdio: 'inherit' });
  const store = openStore(data);
  const { id, createdAt, endedAt } = listStudies(store)[0]!;
  const { cached } = store.one<{ cached: number }>(
    'SELECT 1.0 * sum(cached_tokens) / sum(input_tokens) AS cached FROM calls JOIN jobs ON jobs.id = job WHERE study = ?',
    id,
  );
  store.close();
  console.log([...describeStages(data, id), ...describeArms(data, id)].join('\n'));
  console.log(
    `It took ${Math.round((endedAt! - createdAt) / 1000)} s, with ${formatScore(cached)} of prompt tokens cached.`,
  );
}

for (const live of LIVE) {
  const methods = arms.filter((arm) => arm !== 'question');
  writeFileSync(
    file,
    stringify({
      name: 'live',
      tasks,
      select,
      arms: methods.length ? methods : ['base'],
      providers: { [live.name]: live.block },
      models: { solver: `${live.name}/${live.model}` },
      sandbox: { type: 'docker' },
      limits: {
        turns: Number(env.TACKROOM_LIVE_TURNS ?? 12),
        seconds: Number(env.TACKROOM_LIVE_SECONDS ?? 900),
      },
    }),
  );
  if (methods.length) study();
  if (arms.includes('question')) await oneQuestion(live);
}
rmSync(dir, { recursive: true });
