// What the gateway adds to a call that a program makes from inside a container: the channel both ways,
// translation, the record, and the steps with their file changes.
// The model is scripted. The last steps are ended while it thinks, so one that answers at once is the worst case.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Allowance } from '../src/engine/executors/allowance.ts';
import { codex } from '../src/engine/executors/programs/codex.ts';
import type { Driver } from '../src/engine/executors/programs/driver.ts';
import { opencode } from '../src/engine/executors/programs/opencode.ts';
import { runProgram } from '../src/engine/executors/programs/run.ts';
import { Prompts } from '../src/engine/executors/prompts.ts';
import { textOf } from '../src/engine/files.ts';
import { Budget } from '../src/engine/models/budget.ts';
import { Gateway } from '../src/engine/models/gateway.ts';
import { keysFrom } from '../src/engine/models/keys.ts';
import { serveScript } from '../src/engine/models/scripted/server.ts';
import { providerSchema } from '../src/engine/models/settings.ts';
import { openSandboxes, resolveSandbox } from '../src/engine/sandbox/index.ts';
import { sandboxSchema } from '../src/engine/sandbox/settings.pure.ts';
import { openStore } from '../src/engine/store/store.ts';
import { Recorder } from '../src/engine/trajectory/recorder.ts';
import { dockerMissing } from '../tests/support/docker.ts';

const TARGET_MS = 5;
const TURNS = 100;

/** Stands in for a program: each turn sends the conversation so far, a call and its output longer. */
const client = (url: string, responses: boolean, outputBytes: number) => `
const prose = (bytes, salt) => (salt + ' lorem ipsum dolor sit amet').repeat(bytes).slice(0, bytes);
const tools = Array.from({ length: 10 }, (_, i) => ({ name: 'tool' + i, description: prose(2000, i), parameters: {} }));
const history = [{ role: 'system', content: prose(10000, 0) }, { role: 'user', content: 'Go.' }];
const post = (body) => new Promise((resolve) => {
  const headers = { 'thread-id': 'a', 'x-opencode-session-id': 'a' };
  const path = '${url}/${responses ? 'responses' : 'chat/completions'}';
  require('http').request(path, { method: 'POST', headers, agent }, (reply) => {
    require('stream/consumers').text(reply).then(resolve);
  }).end(body);
});
const agent = new (require('http').Agent)({ keepAlive: true });
(async () => {
  const times = [];
  for (let turn = 0; turn < ${TURNS}; turn++) {
    const body = JSON.stringify(${responses}
      ? { input: history, tools: tools.map((tool) => ({ type: 'function', ...tool })) }
      : { model: 'm', stream: true, messages: history, tools: tools.map((tool) => ({ type: 'function', function: tool })) });
    const start = performance.now();
    const id = /"(?:call_)?id":"(\\w+)","(?:type|name)"/.exec(await post(body))[1];
    times.push(performance.now() - start);
    const [call, output] = [{ name: 'tool0', arguments: '{}' }, prose(${outputBytes}, turn)];
    if (${responses}) history.push({ type: 'function_call', call_id: id, ...call }, { type: 'function_call_output', call_id: id, output });
    else history.push({ role: 'assistant', tool_calls: [{ id, function: call }] }, { role: 'tool', tool_call_id: id, content: output });
  }
  console.log(times.sort((a, b) => a - b)[times.length >> 1]);
  agent.destroy();
})();`;

if (dockerMissing) {
  console.log(`Skipped: ${dockerMissing}`);
} else {
  const dir = mkdtempSync(join(tmpdir(), 'tackroom-bench-'));
  const store = openStore(dir);
  store.db.pragma('foreign_keys = OFF');
  const { signal } = new AbortController();
  let modelMs = 0;
  const model = await serveScript(async () => {
    if (modelMs) await delay(modelMs);
    return { calls: [{ name: 'tool0', args: {} }] };
  });
  const providers = {
    p: providerSchema.parse({ type: 'openai', url: model.url, context: 10_000_000, tools: 'native' }),
  };
  const budget = new Budget({}, { tokens: 0, usd: 0 });
  const gateway = await Gateway.open({ store, providers, keys: keysFrom([]), budget, signal, onNotice() {} });
  const pin = await resolveSandbox(sandboxSchema.parse({ type: 'docker' }), () => {});
  const sandboxes = await openSandboxes(pin, { owner: randomUUID(), warm: 0 });

  async function throughGateway(driver: Driver, outputBytes: number) {
    const [sandbox, job] = [await sandboxes.open(), randomUUID()];
    const launch: Driver['launch'] = ({ url }) => ({
      files: new Map([
        ['/tmp/client.js', { bytes: Buffer.from(client(url, driver === codex, outputBytes)) }],
      ]),
      command: 'node /tmp/client.js > /tmp/median',
      env: {},
    });
    await runProgram({ ...driver, launch }, '', new Map(), {
      sandbox,
      signal,
      recorder: new Recorder(store, { executor: driver.name, model: 'p/m', scripted: true }),
      allowance: new Allowance({ turns: TURNS, seconds: 600 }),
      prompts: new Prompts(new Map()),
      profile: gateway.profileOf('p/m'),
      converse: (name) => gateway.conversation({ job, name, role: 'solver', model: 'p/m' }),
    });
    return Number(textOf(await sandbox.read('/tmp/median').finally(() => sandbox.close())));
  }

  // A study's process is long-lived, so its code is timed once compiled.
  for (const driver of [opencode, codex]) await throughGateway(driver, 500);

  console.log(`The median of ${TURNS} calls (target: under ${TARGET_MS} ms added)`);
  for (const [outputBytes, ms] of [
    [500, 20],
    [500, 0],
    [8000, 20],
  ] as const) {
    modelMs = ms;
    const script = client(model.url, false, outputBytes);
    const direct = Number((await promisify(execFile)(process.execPath, ['-e', script])).stdout);
    const size = Math.round((30_000 + (outputBytes * TURNS) / 2) / 1000);
    console.log(`  ${size} KB straight to a model that thinks for ${ms} ms: ${direct.toFixed(1)} ms`);
    for (const driver of [opencode, codex]) {
      const added = (await throughGateway(driver, outputBytes)) - direct;
      console.log(`    the gateway adds, as ${driver.name} speaks: ${added.toFixed(1)} ms`);
    }
  }

  await sandboxes.close();
  await Promise.all([gateway.close(), model.close()]);
  store.close();
  rmSync(dir, { recursive: true });
}
