// What a sandbox costs: opening one, a tool call in it, and moving files. Docker's rows need an engine and the image.
import { execFileSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import {
  DEFAULT_IMAGE,
  openSandboxes,
  resolveSandbox,
  type SandboxPin,
} from '../src/engine/sandbox/index.ts';
import type { Sandbox } from '../src/engine/sandbox/sandbox.ts';
import { containersOf, dockerMissing } from '../tests/support/docker.ts';

const TARGET_RATIO = 10;

async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1]!;
const print = (label: string, ms: number) =>
  console.log(`  ${label.padEnd(36)}${ms.toFixed(1).padStart(8)} ms`);
const run = (sandbox: Sandbox, command: string) => sandbox.exec(command, { timeoutMs: 60_000 });

async function repeat(label: string, times: number, work: () => unknown) {
  const samples = [];
  for (let count = 0; count < times; count++) samples.push(await timed(work));
  print(label, median(samples));
}

async function opening(pin: SandboxPin, warm: number) {
  const provider = await openSandboxes(pin, { owner: randomUUID(), warm });
  const samples = [];
  for (let count = 0; count < 7; count++) {
    // Stands for the wait on a model, during which the next sandbox starts.
    await delay(warm ? 1500 : 200);
    samples.push(await timed(() => provider.open()));
  }
  await provider.close();
  print(warm ? 'open, started ahead' : 'open, cold', median(samples));
}

/** In alternating rounds, so that both meet the same load. */
async function againstDockerExec(sandbox: Sandbox, endpoint: string, container: string) {
  const [channel, cli]: [number[], number[]] = [[], []];
  const args = ['-H', endpoint, 'exec', container, 'bash', '-c', 'echo hi'];
  for (let round = 0; round < 5; round++) {
    for (let count = 0; count < 10; count++) cli.push(await timed(() => execFileSync('docker', args)));
    for (let count = 0; count < 10; count++) channel.push(await timed(() => run(sandbox, 'echo hi')));
  }
  print('`echo hi` by docker exec', median(cli));
  print('`echo hi` by the channel, in turn', median(channel));
  console.log(
    `  The channel is ${(median(cli) / median(channel)).toFixed(1)}× as fast (target: ${TARGET_RATIO}×).`,
  );
}

async function measure(type: 'docker' | 'embedded') {
  console.log(`${type} sandbox, medians`);
  const pin = await resolveSandbox({ type, image: DEFAULT_IMAGE }, console.log);
  await opening(pin, 0);
  await opening(pin, 1);

  const owner = randomUUID();
  const provider = await openSandboxes(pin, { owner, warm: 0 });
  try {
    const sandbox = await provider.open();
    await repeat('`echo hi`', 200, () => run(sandbox, 'echo hi'));
    await repeat('a Python script', 9, () => run(sandbox, 'python3 -c "import csv, json"'));

    const small = new Map(
      Array.from({ length: 10_000 }, (_, n) => [`small/${n % 100}/${n}`, { bytes: randomBytes(1000) }]),
    );
    const large = new Map([['large', { bytes: randomBytes(50e6) }]]);
    await repeat('write 10,000 files', 3, () => sandbox.write(small));
    await repeat('collect them', 3, () => sandbox.collect('small'));
    await repeat('changes among them', 3, () => sandbox.changes());
    await repeat('write 50 MB', 3, () => sandbox.write(large));
    await repeat('read 50 MB', 3, () => sandbox.read('large'));

    if (pin.type !== 'docker') return;
    await sandbox.close();
    while ((await containersOf(owner)).length > 0) await delay(50);
    await againstDockerExec(await provider.open(), pin.endpoint, (await containersOf(owner))[0]!);
  } finally {
    await provider.close();
  }
}

await measure('embedded');
if (dockerMissing) console.log(`docker sandbox skipped: ${dockerMissing}`);
else await measure('docker');
