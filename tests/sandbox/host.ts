// A host for tests to kill: it keeps one sandbox busy, and says so.
import {
  openSandboxes,
  resolveSandbox,
  type SandboxPin,
  type SandboxSettings,
} from '../../src/engine/sandbox/index.ts';

const [json, owner] = process.argv.slice(2) as [string, string];
const given: SandboxSettings['type'] | SandboxPin = JSON.parse(json);
const pin =
  typeof given === 'string'
    ? await resolveSandbox({ type: given, image: 'tackroom-sandbox' }, () => {})
    : given;
const sandbox = await (await openSandboxes(pin, { owner, warm: 1 })).open();
const busy = sandbox.exec(`awk 'BEGIN { for (;;); }'; while :; do :; done`, { timeoutMs: 600_000 });
setImmediate(() => console.log('busy'));
await busy;
