import { navigate } from 'wouter/use-browser-location';

/** A step of one of the lanes. Lanes count from 0, and steps from 1. */
export interface Cursor {
  lane: number;
  seq: number;
}

export const stepParam = ({ lane, seq }: Cursor): string => `${lane}:${seq}`;

export function cursorFrom(param: string | undefined): Cursor | undefined {
  const [, lane, seq] = /^(\d+):(\d+)$/.exec(param ?? '') ?? [];
  return lane && seq ? { lane: Number(lane), seq: Number(seq) } : undefined;
}

/** `lanes` are ids of jobs or trajectories. */
export function replayAddress(lanes: readonly string[], cursor?: Cursor): string {
  if (lanes.length === 0) return '/replay';
  return `/replay?lanes=${lanes.map(encodeURIComponent).join()}${cursor ? `&step=${stepParam(cursor)}` : ''}`;
}

export function lessonAddress(rollout: string, seq: number): string {
  return `/library/new?rollout=${rollout}&step=${seq}`;
}

export function lanesFrom(param: string | undefined): string[] {
  return (
    param
      ?.split(',')
      .map((id) => id.trim())
      .filter(Boolean) ?? []
  );
}

/** Changes some parameters of the viewer's address and keeps the rest. Undefined removes one. */
export function go(changes: Record<string, string | undefined>, { replace = false } = {}): void {
  const params = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  // Commas and colons are legal in a query, and a link is easier to read with them.
  const query = params.toString().replaceAll('%2C', ',').replaceAll('%3A', ':');
  navigate(query ? `/replay?${query}` : '/replay', { replace });
}

export function showLanes(ids: readonly string[], cursor?: Cursor): void {
  go({ lanes: ids.join(), step: cursor && stepParam(cursor), at: undefined });
}
