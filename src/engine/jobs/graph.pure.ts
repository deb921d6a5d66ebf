export const JOB_KINDS = ['rollout', 'propose', 'compose', 'select', 'reflect'] as const;

export type JobKind = (typeof JOB_KINDS)[number];
export type StageKind = Exclude<JobKind, 'rollout'>;

/** Within a task, a job is known by its kind and label. A stage and its rollout share a label. */
export interface JobName {
  kind: JobKind;
  label: string;
}

/** One job that an arm means to run. A graph lists each after those it waits for. */
export interface PlannedJob extends JobName {
  after: JobName[];
}

export function nameOf({ kind, label }: JobName): string {
  return `${kind}:${label}`;
}

export function isBase({ kind, label }: JobName): boolean {
  return kind === 'rollout' && /^base\d+$/.test(label);
}

export function isEditing({ kind }: JobName): boolean {
  return kind === 'propose' || kind === 'compose';
}

/** For each job by name, the cost of the longest path that starts with it. */
export function remainingPaths(
  graph: readonly PlannedJob[],
  costOf: (job: PlannedJob) => number,
): Map<string, number> {
  const paths = new Map<string, number>();
  const longestAfter = new Map<string, number>();
  for (const job of graph.toReversed()) {
    const path = costOf(job) + (longestAfter.get(nameOf(job)) ?? 0);
    paths.set(nameOf(job), path);
    for (const before of job.after.map(nameOf)) {
      longestAfter.set(before, Math.max(path, longestAfter.get(before) ?? 0));
    }
  }
  return paths;
}

/** The longest path once the base rollouts are over. Those read no library, so they can run ahead of their task. */
export function orderedPath(graph: readonly PlannedJob[], costOf: (job: PlannedJob) => number): number {
  return Math.max(0, ...remainingPaths(graph, (job) => (isBase(job) ? 0 : costOf(job))).values());
}

interface Owner {
  arm: string;
  seed: number | null;
  task: string;
  /** The harness that the task starts from. */
  harness: string;
}

/** A name within a study. It is equal for two arms' jobs exactly when they are one job: a base rollout. */
export function ownedName({ arm, seed, task, harness }: Owner, job: JobName): string {
  return JSON.stringify([seed, task, isBase(job) ? harness : arm, nameOf(job)]);
}
