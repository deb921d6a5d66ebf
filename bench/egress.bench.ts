// What the tunnel carries, and what the proxy adds to a request, between a container and a server on loopback.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { policyOf } from '../src/engine/sandbox/egress/policy.pure.ts';
import { DEFAULT_IMAGE, openSandboxes, resolveSandbox } from '../src/engine/sandbox/index.ts';
import { openStore } from '../src/engine/store/store.ts';
import { proxiesFor } from '../src/engine/study/egress/proxies.ts';
import { Recorder } from '../src/engine/trajectory/recorder.ts';
import { dockerMissing } from '../tests/support/docker.ts';

const TARGET_MB_PER_S = 50;
const MEGABYTE = Buffer.alloc(1e6);

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;
const print = (label: string, value: number, unit: string) =>
  console.log(`  ${label.padEnd(36)}${value.toFixed(1).padStart(8)} ${unit}`);

async function measure() {
  const server = createServer((request, response) => {
    const megabytes = Number(request.url!.split('/')[1]);
    request.resume().on('end', () => Readable.from(Array(megabytes).fill(MEGABYTE)).pipe(response));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  const dir = mkdtempSync(join(tmpdir(), 'tackroom-bench-'));
  const store = openStore(dir);
  const { trajectory } = new Recorder(store, { executor: 'builtin', model: null, scripted: true });
  const pin = await resolveSandbox({ type: 'docker', image: DEFAULT_IMAGE }, console.log);
  const proxy = proxiesFor(store, { sandbox: pin, egress: policyOf({ allow: [host] }) })(trajectory)!;
  const sandboxes = await openSandboxes(pin, { owner: randomUUID(), warm: 0 });
  try {
    const sandbox = await sandboxes.open();
    await proxy.attach(sandbox);
    const curl = async (figure: string, args: string) => {
      const command = `curl -sf -w '%{stderr}%{${figure}}\\n' ${args} >/dev/null`;
      const { exitCode, stderr } = await sandbox.exec(command, { timeoutMs: 600_000 });
      if (exitCode !== 0) throw new Error(`curl failed with ${exitCode}`);
      return median(stderr.trim().split('\n').map(Number));
    };
    await sandbox.exec('head -c 200000000 /dev/zero > upload', { timeoutMs: 60_000 });

    console.log(`egress proxy, medians (target: ${TARGET_MB_PER_S} MB/s)`);
    for (const [label, figure, args] of [
      ['download 20 MB, tunnelled', 'speed_download', `-p 'http://${host}/20/[1-5]'`],
      ['download 200 MB, tunnelled', 'speed_download', `-p 'http://${host}/200/[1-5]'`],
      ['download 200 MB, plain HTTP', 'speed_download', `'http://${host}/200/[1-5]'`],
      ['upload 200 MB, tunnelled', 'speed_upload', `-p -T upload 'http://${host}/0/[1-5]'`],
    ] as const) {
      print(label, (await curl(figure, args)) / 1e6, 'MB/s');
    }
    print(
      'a request, judged and logged',
      (await curl('time_total', `'http://${host}/0/[1-500]'`)) * 1000,
      'ms',
    );
    print(
      'a request in an open tunnel',
      (await curl('time_total', `-p 'http://${host}/0/[1-500]'`)) * 1000,
      'ms',
    );
    print("the host's peak memory", process.resourceUsage().maxRSS / 1024, 'MiB');
  } finally {
    await sandboxes.close();
    await proxy.close();
    server.close();
    store.close();
    rmSync(dir, { recursive: true });
  }
}

if (dockerMissing) console.log(`egress skipped: ${dockerMissing}`);
else await measure();
