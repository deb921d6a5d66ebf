import type Docker from 'dockerode';
import { type Doomed, LABEL } from '../leftovers.ts';
import { removeContainer } from './container.ts';

export async function sweep(docker: Docker, doomed: Doomed): Promise<void> {
  const filters = { label: [LABEL.provider] };
  const [containers, { Volumes }] = await Promise.all([
    docker.listContainers({ all: true, filters }),
    docker.listVolumes({ filters }),
  ]);
  await Promise.all(
    containers
      .filter(({ Labels }) => doomed(Labels))
      .map(({ Id }) => removeContainer(docker.getContainer(Id))),
  );
  // Older engines list no volumes as null.
  const volumes = Array.isArray(Volumes) ? Volumes.filter(({ Labels }) => doomed(Labels)) : [];
  await Promise.allSettled(volumes.map(({ Name }) => docker.getVolume(Name).remove()));
}
