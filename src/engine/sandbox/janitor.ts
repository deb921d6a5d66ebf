// A process that outlives a killed host just long enough to remove what it left. Running containers go by
// themselves, but one that was created and not yet started never would, and nor would a volume or a pod.
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import type { Doomed, Site } from './leftovers.ts';

const [site = '', provider = ''] = process.argv.slice(2);

await text(process.stdin).catch(() => {});

async function broomFor(where: Site): Promise<(doomed: Doomed) => Promise<void>> {
  if ('namespace' in where) {
    const cluster = new (await import('./kubernetes/cluster.ts')).Cluster(where);
    return (doomed) => cluster.sweep(doomed);
  }
  const docker = await (await import('./docker/connect.ts')).connect(where.endpoint);
  const { sweep } = await import('./docker/sweep.ts');
  return (doomed) => sweep(docker, doomed);
}

const { madeBy } = await import('./leftovers.ts');
const sweep = await broomFor(JSON.parse(site) as Site);
// The engine may still be carrying out the host's last requests.
for (const pause of [0, 1000, 4000]) {
  await delay(pause);
  await sweep(madeBy(provider)).catch(() => {});
}
