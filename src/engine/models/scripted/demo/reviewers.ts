import { posix } from 'node:path';
import { survey } from './evidence.ts';
import { bash, read, type Role } from './role.ts';
import { PROFILER, skillPath } from './trades.ts';

/** The demo's selector cannot judge figures, so it goes with the majority. */
export function* select(): Role {
  const { files } = yield* survey();
  const paths = files.filter((file) => /^context\/candidates\/[^/]+\.md$/.test(file));
  const texts = yield { text: 'Opening every candidate.', calls: paths.map(read) };
  const figures = texts.map((text) => text.slice(text.indexOf('{')));
  const support = figures.map((own) => figures.filter((other) => other === own).length);
  const most = Math.max(...support);
  const id = posix.basename(paths[support.indexOf(most)] ?? '', '.md');
  const why =
    most === paths.length
      ? `All ${most} candidates give the same figures, so the first will do.`
      : `${most} of ${paths.length} candidates give these figures, and no others have more support.`;
  yield { calls: [{ name: 'choose', args: { id, why } }] };
  return why;
}

export function* reflect(): Role {
  const { trade, files } = yield* survey();
  const adopted = (path: string): boolean =>
    files.includes(`context/harness/${path}`) && !files.includes(`context/base_harness/${path}`);
  if (!trade || !adopted(PROFILER) || !adopted(skillPath(trade))) {
    return 'The adopted harness teaches nothing that I can put into a lesson.';
  }

  const [profiled = '', briefed = '', notes = ''] = yield {
    text: 'Which rollouts used each new component, and where did the components come from?',
    calls: [
      bash(`grep -l 'repeated [0-9]* times' context/rollouts/*.md`),
      bash(`grep -l '${trade.skill}' context/rollouts/*.md`),
      bash('cat context/decisions/*.md'),
    ],
  };
  const isConfirmation = notes.includes('from the library');
  const advice = `Run ${PROFILER} to find repeated lines, and load the ${trade.skill} skill before parsing. Each mends a fault that the other leaves.`;
  const lesson = {
    cue: trade.cue,
    lesson: isConfirmation ? `${advice} Both carried over from an earlier task unchanged.` : advice,
    evidence: `The base rollout ${trade.misreading}. It also counts repeated lines twice. The profiler reported repeats in ${labels(profiled)}. The skill was loaded in ${labels(briefed)}.`,
    confidence: isConfirmation ? 'high' : 'medium',
    edits: `${PROFILER}: added; helped in ${labels(profiled)}\n${skillPath(trade)}: added; helped in ${labels(briefed)}`,
  };
  yield {
    reasoning: 'The probes tried each component alone, so their effects can be told apart.',
    calls: [{ name: 'record_lesson', args: lesson }],
  };
  return 'The lesson is recorded.';
}

function labels(listing: string): string {
  return listing.match(/[\w-]+(?=\.md$)/gm)?.join(', ') ?? 'no rollout';
}
