// A process that outlives a killed host just long enough to remove what it left. Running containers go by
// themselves, but one that was created and not yet started never would, and nor would a volume.
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';

const [endpoint = '', provider = ''] = process.argv.slice(2);

await text(process.stdin).catch(() => {});

const [{ connect }, { removeProvider }] = await Promise.all([
  import('./engine.ts'),
  import('./leftovers.ts'),
]);
const docker = await connect(endpoint);
// The engine may still be carrying out the host's last requests.
for (const pause of [0, 1000, 4000]) {
  await delay(pause);
  await removeProvider(docker, provider).catch(() => {});
}
