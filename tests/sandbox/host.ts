// A host for tests to kill: it keeps one sandbox busy, and says so.
import { openSandboxes, resolveSandbox } from '../../src/engine/sandbox/index.ts';

const [type, owner] = process.argv.slice(2) as ['docker' | 'embedded', string];
const pin = await resolveSandbox({ type, image: 'tackroom-sandbox' }, () => {});
const sandbox = await (await openSandboxes(pin, { owner, warm: 1 })).open();
const busy = sandbox.exec(`awk 'BEGIN { for (;;); }'; while :; do :; done`, { timeoutMs: 600_000 });
setImmediate(() => console.log('busy'));
await busy;
