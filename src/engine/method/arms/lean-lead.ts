import { groupBy } from '../../collections.pure.ts';
import { agree } from '../agreement.ts';
import type { Adoption } from '../arm.ts';
import type { Rollout } from '../rollout.ts';
import { choose, hasContent, select, type SelectionResult } from '../select.ts';
import type { TaskRun } from '../task-run.ts';

export const RUN_OFF = ['runoff', 'reverse'];

/** The best rollout so far. */
export interface Lead {
  rollout: Rollout;
  adoption: Adoption;
  /** The selector did not prefer its rival in either order. */
  clear: boolean;
}

/** Sets a final against the lead, at first a base rollout, in both orders. It is declined only if it loses both times. */
export async function challenge(
  task: TaskRun,
  round: number,
  final: Rollout,
  { bases, lead }: { bases: readonly Rollout[]; lead: Lead | undefined },
): Promise<Lead> {
  const { store } = task.study;
  const about = { kind: 'select', label: `select${round}` } as const;
  const rival = [...(lead ? [lead.rollout] : []), ...bases].find((each) => hasContent(store, each));
  const delivered = hasContent(store, final);

  if (!rival || !delivered || (await agree(store, [final, rival]))) {
    task.decide(`${final.label} is not compared: no other rollout offers a real choice against it.`, about);
    if (lead && !delivered) return lead;
    return { rollout: final, adoption: await select(task, [final], bases), clear: delivered };
  }

  const choices = await inBothOrders(task, [rival, final], [about.label, `reverse${round}`]);
  const against = choices.filter(({ chosen }) => chosen === rival.label).length;
  const winner = against === 2 ? rival : final;
  const why = choices.find(({ chosen }) => chosen === winner.label)?.why;
  if (why === undefined) {
    task.decide(`The selector never chose ${final.label}, so ${rival.label} stands.`, about);
    const adoption: Adoption = { label: rival.label, by: 'fallback', reason: 'Selection failed.' };
    return lead?.rollout === rival ? lead : { rollout: rival, adoption, clear: false };
  }

  task.decide(
    `The selector preferred ${rival.label} to ${final.label} in ${against} of 2 orders, so ${winner.label} leads.`,
    about,
  );
  return {
    rollout: winner,
    adoption: { label: winner.label, by: 'selector', reason: why },
    clear: against !== 1,
  };
}

/** When nothing bears the lead out, every result that is paid for gets a hearing. One must win in both orders. */
export async function runOff(task: TaskRun, lead: Lead, others: readonly Rollout[]): Promise<Adoption> {
  const { store } = task.study;
  const delivered = [lead.rollout, ...others].filter((rollout) => hasContent(store, rollout));
  const pool = Array.from(
    groupBy(delivered, ({ deliverables }) => deliverables).values(),
    ([first]) => first,
  );
  // Two have met already.
  if (pool.length <= 2) return lead.adoption;

  const [forward, backward] = await inBothOrders(task, pool, RUN_OFF);
  const about = { kind: 'select', label: 'runoff' } as const;
  if (!forward?.chosen || forward.chosen !== backward?.chosen) {
    task.decide(`No rollout won the run-off in both orders, so ${lead.rollout.label} stands.`, about);
    return lead.adoption;
  }
  task.decide(`Nothing bears the lead out, and of all rollouts ${forward.chosen} won in both orders.`, about);
  return { label: forward.chosen, by: 'selector', reason: forward.why };
}

function inBothOrders(task: TaskRun, pool: readonly Rollout[], labels: string[]): Promise<SelectionResult[]> {
  return Promise.all(labels.map((label, index) => choose(task, pool, { label, reversed: index === 1 })));
}
