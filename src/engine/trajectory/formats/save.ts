import { createHash } from 'node:crypto';
import { sum } from '../../collections.pure.ts';
import type { Store } from '../../store/store.ts';
import { indexSteps } from '../search-index.ts';
import { argumentsOf, type Step } from '../step.pure.ts';
import { insertStep } from '../steps.ts';
import type { Cost } from '../totals.ts';
import type { Assembled } from './assemble.ts';
import { survivesParsing } from './atif-write.ts';

/**
 * Stores a trajectory under an id that hashes what happened in it, so that a second import adds nothing but new
 * notes. `owner` sets it apart from an equal one that belongs elsewhere.
 */
export function saveTrajectory(store: Store, trajectory: Assembled, owner = ''): string {
  const { executor, model, scripted = false, version, session, steps } = trajectory;
  const stated = beyondSteps(trajectory);
  const hash = createHash('sha256').update(JSON.stringify([owner, executor, session, stated]));
  for (const step of steps) hash.update(essenceOf(step));
  const id = hash.digest('hex').slice(0, 12);

  store.write(() => {
    const { changes } = store.run(
      `INSERT OR IGNORE INTO trajectories (id, executor, model, scripted, created_at, version, session, stated)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[id, executor, model, Number(scripted), Date.now(), version, session, JSON.stringify(stated)],
    );
    if (changes) for (const step of steps) insertStep(store, id, step);
    for (const { seq, notes = [] } of steps) {
      for (const note of notes) {
        store.run(
          `INSERT INTO notes (trajectory, seq, text, created_at) SELECT @id, @seq, @text, @createdAt
           WHERE NOT EXISTS (SELECT 1 FROM notes WHERE (trajectory, seq, text, created_at) = (@id, @seq, @text, @createdAt))`,
          { id, seq, ...note },
        );
      }
    }
  });
  indexSteps(store);
  return id;
}

/** Files often state totals that include requests for which they have no step. */
function beyondSteps({ stated = {}, steps }: Assembled): Partial<Cost> {
  const beyond = (
    total: number | null | undefined,
    of: (step: Step) => number | undefined,
  ): number | undefined => {
    const parts = steps.flatMap((step) => of(step) ?? []);
    return total !== null && (!parts.length || (total ?? 0) > sum(parts) * (1 + 1e-9)) ? total : undefined;
  };
  return {
    inputTokens: beyond(stated.inputTokens, ({ usage }) => usage?.input),
    outputTokens: beyond(stated.outputTokens, ({ usage }) => usage?.output),
    cachedTokens: beyond(stated.cachedTokens, ({ usage }) => usage?.cached),
    usd: beyond(stated.usd, ({ usd }) => usd),
  };
}

/** What is the same in a step however it was written down. */
function essenceOf(step: Step): string {
  const { parent, kind, tool, text = '', reasoning = '', args = '', output = '', failed = false } = step;
  const given = survivesParsing(args) ? argumentsOf(step) : args;
  return JSON.stringify([
    parent,
    kind,
    tool,
    text,
    reasoning,
    given,
    output,
    failed,
    step.usage,
    step.usd,
    step.startedAt,
  ]);
}
