import { compose, proposeDomain, proposeInvariant } from './demo/editors.ts';
import { reflect, select } from './demo/reviewers.ts';
import { nextTurn, type Role } from './demo/role.ts';
import { solve } from './demo/solver.ts';
import type { ScriptedRequest, ScriptedTurn } from './script.ts';

const STAGES = new Map<string, () => Role>([
  ['propose (invariant)', proposeInvariant],
  ['propose (domain)', proposeDomain],
  ['compose', compose],
  ['select', select],
  ['reflect', reflect],
]);

/**
 * The demo's model: every role, on the starter suite's ledgers and logs. It knows no answers and keeps no
 * state. As a solver it does better only where a skill or a script in its harness tells it something.
 */
export function demoScript(request: ScriptedRequest): ScriptedTurn {
  const stage = request.messages
    .filter(({ role }) => role === 'user')
    .map(({ content }) => STAGES.get(/^Your stage: (.+)$/m.exec(content)?.[1] ?? ''))
    .findLast(Boolean);
  return nextTurn(stage ? stage() : solve(request), request.messages);
}
