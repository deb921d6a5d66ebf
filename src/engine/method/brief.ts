import ignore from 'ignore';
import { groupBy } from '../collections.pure.ts';
import { isShownWhole } from '../executors/builtin/constrained/opening.ts';
import { counted, listed } from '../text.pure.ts';
import { type Step, titleOf } from '../trajectory/step.pure.ts';
import type { Observed } from './observe.ts';

const MOST_FINDINGS = 4;
const QUOTE_LENGTH = 120;

/**
 * What a careful reader would notice in some rollouts, worked out ahead so that a stage need not spend
 * its turns on it. Each is compared with the first. It knows no grade: it says what differs, not what is right.
 * `inputs` are paths from the solver's working folder.
 */
export function contrastBrief(rollouts: readonly Observed[], inputs: readonly string[]): string {
  const [first] = rollouts;
  if (!first) return 'There are no runs to compare.';
  return rollouts
    .map((rollout) => {
      const calls = callsOf(rollout);
      const findings = [
        ...(rollout.objection ? [rollout.objection] : []),
        ...errors(calls),
        ...repeats(calls),
        ...unopened(rollout, calls, inputs),
        ...unchecked(calls, rollout),
        ...fired(rollout),
        ...(first !== rollout ? [...divergence(first, rollout), ...disagreements(first, rollout)] : []),
      ];
      return [headline(rollout, calls), ...findings.map((finding) => `- ${finding}`)].join('\n');
    })
    .join('\n\n');
}

export function callsOf({ steps }: Observed): Step[] {
  return steps.filter(({ kind }) => kind === 'call');
}

export function quote(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return JSON.stringify(
    (line.length > QUOTE_LENGTH ? `${line.slice(0, QUOTE_LENGTH)}…` : line).toWellFormed(),
  );
}

const describe = (call: Step): string => `${call.tool ?? ''} ${quote(titleOf(call))}`;
const actionOf = ({ tool, args }: Step): string => `${tool ?? ''} ${args ?? ''}`;

function fewOf(findings: string[], noun: string): string[] {
  const more = findings.length - MOST_FINDINGS;
  return more > 0 ? [...findings.slice(0, MOST_FINDINGS), `${counted(more, `more ${noun}`)}.`] : findings;
}

function headline({ label, error, extracts }: Observed, calls: Step[]): string {
  const delivered = extracts.length ? listed(extracts.map(({ path }) => path)) : 'nothing';
  return `${label}: ${counted(calls.length, 'call')}, delivered ${delivered}.${error ? ` ${quote(error)}` : ''}`;
}

function errors(calls: Step[]): string[] {
  // The cause of a failure is usually on its last lines.
  const found = calls
    .filter(({ failed }) => failed)
    .map(
      (call) =>
        `Error at step ${call.seq}, ${describe(call)}: ${quote(call.output?.slice(-QUOTE_LENGTH) ?? '')}`,
    );
  return fewOf(found, 'error');
}

function repeats(calls: Step[]): string[] {
  const found = [...groupBy(calls, actionOf).values()]
    .filter((same) => same.length > 1)
    .map((same) => `Repeated ${describe(same[0])} at steps ${listed(same.map(({ seq }) => String(seq)))}.`);
  return fewOf(found, 'repeated call');
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

const WILDCARD = /[\w./-]*\*[\w./*-]*/g;
const WALK = /\b(?:listdir|scandir|iterdir|walk)\(|\b(?:grep|rg) +-\w*r/;

/** Whether a call may have opened a file: by its name, by a wildcard that matches it, or by walking its folder. */
function mentions({ args = '' }: Step, path: string): boolean {
  const text = args.replace(/\\[nt]/g, ' ');
  const folder = path.slice(0, path.indexOf('/'));
  if (text.includes(nameOf(path)) || (WALK.test(text) && text.includes(folder))) return true;
  return (text.match(WILDCARD) ?? []).some((written) => {
    const pattern = written.replace(/^(\/workspace\/|\.\/)/, '');
    // With no folder and no extension, it is more likely a product than a pattern.
    const plausible = pattern.includes('/') || (/\*\.[a-z]/.test(pattern) && text.includes(folder));
    return plausible && ignore().add(pattern).ignores(path);
  });
}

export function unopened({ steps }: Observed, calls: Step[], inputs: readonly string[]): string[] {
  const opening = steps.find(({ kind }) => kind === 'user')?.text ?? '';
  const missed = inputs.filter(
    (path) => !isShownWhole(opening, path) && !calls.some((call) => mentions(call, path)),
  );
  return missed.length ? [`Inputs that were never opened: ${listed(missed)}.`] : [];
}

function unchecked(calls: Step[], { extracts }: Observed): string[] {
  const lastChange = new Map(
    calls.flatMap(({ changes = [] }, index) => changes.map(({ path }) => [path, index] as const)),
  );
  const missed = extracts.filter(({ path }) => {
    const written = lastChange.get(`output/${path}`);
    return (
      written !== undefined && !calls.slice(written + 1).some((call) => mentions(call, `output/${path}`))
    );
  });
  return missed.length
    ? [`Outputs not read again after their last change: ${listed(missed.map(({ path }) => path))}.`]
    : [];
}

function fired({ steps }: Observed): string[] {
  const paths = new Set(steps.flatMap(({ marks = [] }) => marks.map(({ path }) => path)));
  return paths.size ? [`Components that fired: ${listed([...paths])}.`] : [];
}

function divergence(first: Observed, other: Observed): string[] {
  const [theirs, ours] = [callsOf(first), callsOf(other)];
  for (let i = 0; i < Math.max(theirs.length, ours.length); i++) {
    const [a, b] = [theirs[i], ours[i]];
    if (a && b && actionOf(a) === actionOf(b)) continue;
    const act = (call?: Step): string => (call ? `${describe(call)} (step ${call.seq})` : 'nothing more');
    return [
      `First departs from ${first.label} after ${counted(i, 'call')}: it ran ${act(b)} where ${first.label} ran ${act(a)}.`,
    ];
  }
  return [`Made the same calls as ${first.label}.`];
}

function disagreements(first: Observed, other: Observed): string[] {
  const textsOf = ({ extracts }: Observed): Map<string, string> =>
    new Map(extracts.map(({ path, text }) => [path, text]));
  const [theirs, ours] = [textsOf(first), textsOf(other)];
  const found = [...new Set([...theirs.keys(), ...ours.keys()])].flatMap((path) => {
    const [a, b] = [theirs.get(path), ours.get(path)];
    if (a === b) return [];
    if (a === undefined || b === undefined)
      return [`Only ${(a === undefined ? other : first).label} delivered ${path}.`];
    const [linesA, linesB] = [a.split('\n'), b.split('\n')];
    const differing = linesB.findIndex((line, i) => line !== linesA[i]);
    const at = differing < 0 ? linesB.length : differing;
    return [
      `${path} differs from line ${at + 1}: ${quote(linesB[at] ?? '')} against ${quote(linesA[at] ?? '')} in ${first.label}.`,
    ];
  });
  if (found.length === 0 && ours.size > 0) return [`Delivered the same as ${first.label}.`];
  return fewOf(found, 'differing file');
}
