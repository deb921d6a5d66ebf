import { InputError } from '../../errors.ts';
import type { Store } from '../../store/store.ts';
import { atifOf } from '../../trajectory/formats/atif-write.ts';
import { listNotes } from '../../trajectory/notes.ts';
import { readSteps } from '../../trajectory/steps.ts';
import type { RolloutHeader } from '../rollouts.ts';
import { findStudy, type Study } from '../studies.ts';

/** A rollout, a stage or an import as the text of one ATIF file. */
export function exportAtif(store: Store, header: RolloutHeader): string {
  const { trajectory, executor, model, scripted, totals, study, task, arm, seed, label, status, score } =
    header;
  const steps = readSteps(store, trajectory);
  if (!steps.length) throw new InputError(`${header.id} has no steps, and ATIF needs one. Choose another.`);

  const { version, session } = store.one<{ version: string | null; session: string | null }>(
    'SELECT version, session FROM trajectories WHERE id = ?',
    trajectory,
  );
  const prices = new Map(
    store
      .all<{ seq: number; usd: number | null }>(
        `SELECT seq, c.usd FROM steps s JOIN calls c ON c.id = model_call
         WHERE trajectory = ? AND s.input_tokens IS NOT NULL`,
        trajectory,
      )
      .map(({ seq, usd }) => [seq, usd ?? undefined]),
  );
  const document = atifOf({
    id: trajectory,
    session: session ?? (study === null ? undefined : trajectory),
    agent: {
      name: executor,
      version: version ?? (study === null ? null : versionIn(findStudy(store, study), executor)) ?? 'unknown',
      model_name: model ?? undefined,
    },
    steps: steps.map((step) => ({ ...step, usd: step.usd ?? prices.get(step.seq) })),
    notes: listNotes(store, trajectory),
    totals,
    about: { scripted, ...(study !== null && { study, task, arm, seed, label, status, score }) },
  });
  return `${JSON.stringify(document, null, 2)}\n`;
}

function versionIn({ manifest }: Study, executor: string): string | null {
  return executor === 'builtin' ? manifest.tackroom : manifest.executorVersion;
}
