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

export function harnessAddress(tree: string, file: string, against?: string | null): string {
  return `/harnesses/tree/${tree}?${new URLSearchParams({ file, ...(against && { against }) })}`;
}

export function lessonAddress(rollout: string, seq: number): string {
  return `/library/new?rollout=${rollout}&step=${seq}`;
}
