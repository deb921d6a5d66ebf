import { posix } from 'node:path';
import { survey } from './evidence.ts';
import { bash, demoResource, read, type Role, type Steps, write } from './role.ts';
import { PROFILER, skillPath, type Trade } from './trades.ts';

const HARNESS = 'context/harness';
const UNKNOWN_TASK = 'I am a scripted model and do not know this task, so the harness stays as it is.';

/** A file of the harness, with the guardrail that brings it into play. */
interface Component {
  path: string;
  guardrail: string;
}

const profiler: Component = {
  path: PROFILER,
  guardrail: `Before computing anything, run \`python3 ${PROFILER}\` and deal with what it reports.`,
};

function skillOf(trade: Trade): Component {
  return { path: skillPath(trade), guardrail: `Load the ${trade.skill} skill before parsing such an input.` };
}

export function* proposeInvariant(): Role {
  const { trade, files } = yield* survey();
  if (!trade) return UNKNOWN_TASK;
  return yield* propose(profiler, files, {
    suspicion: 'The solver saw only the first lines of its input. Does the rest hold a surprise?',
    command: `grep -v '^ ' context/source/${trade.input} | sort | uniq -d`,
    diagnosis:
      'The base rollout reads five lines and then computes, so it never sees that some lines occur twice.',
  });
}

export function* proposeDomain(): Role {
  const { trade, files } = yield* survey();
  if (!trade) return UNKNOWN_TASK;
  return yield* propose(skillOf(trade), files, {
    suspicion: 'Would a practitioner read this input the way the solver did?',
    command: `grep -E '${trade.symptom}' context/source/${trade.input} | head -n 5`,
    diagnosis: `The base rollout ${trade.misreading}.`,
  });
}

interface Inquiry {
  suspicion: string;
  /** Prints the lines of the input that bear the suspicion out. */
  command: string;
  diagnosis: string;
}

function* propose(component: Component, files: string[], { suspicion, command, diagnosis }: Inquiry): Role {
  const { path } = component;
  if (files.includes(`${HARNESS}/${path}`)) return `The harness already has ${path}, so it stays as it is.`;

  const rollout = files.find((file) => file.startsWith('context/rollouts/'));
  if (rollout) yield { text: 'Reading a base rollout.', calls: [read(rollout)] };
  yield { reasoning: suspicion, calls: [bash(command)] };

  const earlier = files.findLast(
    (file) => file.startsWith('context/library/') && file.endsWith(`/harness/${path}`),
  );
  if (!earlier) {
    yield {
      reasoning: `${diagnosis} The fix must hold for any task like this one, so it names no values.`,
      text: `Adding ${path}, and a guardrail that points to it.`,
      calls: [write(`${HARNESS}/${path}`, demoResource(path)), bash(addGuardrail(component))],
    };
    return `${diagnosis}\n\nAdded ${path}, and a guardrail that points to it.`;
  }
  const lesson = earlier.replace(`/harness/${path}`, '/EXPERIENCE.md');
  yield {
    reasoning: `${diagnosis} An earlier task may have met this already.`,
    calls: [read('context/library/INDEX.md'), read(lesson)],
  };
  yield* copy(component, earlier, 'That lesson fits this task, so I am taking its component over.');
  return `${diagnosis}\n\nCopied ${path} from the library, with a guardrail that points to it.`;
}

export function* compose(): Role {
  const { trade, files } = yield* survey();
  if (!trade) return UNKNOWN_TASK;
  const offers = [profiler, skillOf(trade)].flatMap((component) => {
    const source = files.find(
      (file) => file.startsWith('context/pool/') && file.endsWith(`/harness/${component.path}`),
    );
    const label = source?.split('/')[2];
    return source && label && !files.includes(`${HARNESS}/${component.path}`)
      ? [{ component, source, label }]
      : [];
  });
  if (offers.length === 0) return 'No proposal adds anything to this harness, so it stays as it is.';

  yield {
    text: 'Reading what each proposal changed, and how its probe went.',
    calls: offers.flatMap(({ label }) => [
      read(`context/pool/${label}/harness.diff`),
      read(`context/pool/${label}/rollout.md`),
    ]),
  };
  for (const { component, source, label } of offers) {
    yield* copy(
      component,
      source,
      `${label} mends a fault that no other kind of proposal touches, so it goes in.`,
    );
  }
  return offers
    .map(
      ({ component, label }) =>
        `kept -> ${component.path} from ${label} -> it mends a fault of the base rollouts`,
    )
    .join('\n');
}

function* copy(component: Component, source: string, reasoning: string): Steps<void> {
  const target = `${HARNESS}/${component.path}`;
  yield {
    reasoning,
    calls: [
      bash(`mkdir -p ${posix.dirname(target)} && cp ${source} ${target}`),
      bash(addGuardrail(component)),
    ],
  };
}

function addGuardrail({ guardrail }: Component): string {
  return `echo '- ${guardrail}' >> ${HARNESS}/guardrails.md`;
}
