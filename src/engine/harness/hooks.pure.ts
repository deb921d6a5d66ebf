import { closest } from 'fastest-levenshtein';
import { isNode, parseDocument } from 'yaml';
import { z } from 'zod';
import type { Harness } from './harness.pure.ts';
import { lineAt, type Problem } from './problem.pure.ts';
import { HOOKS_PATH } from './surface.pure.ts';

const EVENTS = [
  'PreToolUse',
  'PostToolUse',
  'PermissionRequest',
  'PreCompact',
  'PostCompact',
  'SessionStart',
  'SubagentStart',
  'SubagentStop',
  'UserPromptSubmit',
  'Stop',
];

const EXAMPLE =
  '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "python3 scripts/NAME.py"}]}]}}';

const Hook = z.object(
  {
    type: z.literal('command', 'A hook needs "type": "command".'),
    command: z.string('A hook needs a "command".').regex(/\S/, 'A hook\'s "command" is blank.'),
  },
  'A hook must be an object.',
);

const Entry = z.object(
  { hooks: z.array(Hook, 'An entry needs a "hooks" list.') },
  'An entry must be an object.',
);

const HooksFile = z.object(
  {
    hooks: z
      .record(
        z.string(),
        z.array(Entry, 'An event needs a list of entries.'),
        'The file needs a "hooks" object.',
      )
      .refine((events) => Object.keys(events).length > 0, 'The "hooks" object is empty.'),
  },
  'The file must be one JSON object.',
);

/** A harness file that a command names, also after a prefix such as `$PWD/`. */
const NAMES_FILE =
  /(?<![\w.-])(?:\.agents\/skills\/[\w-]+\/scripts|scripts|\.codex(?:\/hooks)?)\/[\w.-]+\.(?:py|sh|js)\b/g;

export interface HookCommand {
  command: string;
  line: number;
}

/** Reads Codex's hooks file. Codex itself skips a misspelt event or a failing command in silence. */
export function readHooks(harness: Harness): { commands: HookCommand[]; problems: Problem[] } {
  const text = harness.get(HOOKS_PATH);
  if (text === undefined) return { commands: [], problems: [] };
  const problem = (line: number, message: string): Problem => ({
    path: HOOKS_PATH,
    line,
    rule: 'hooks',
    message,
  });
  const malformed = (line: number, cause: string): Problem =>
    problem(line, `${cause} Follow this form: ${EXAMPLE}`);

  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const reason = String(error).replace(/\s+/g, ' ');
    const line = lineAt(text, Number(/position (\d+)/.exec(reason)?.[1] ?? 0));
    const cause = `This is not valid JSON (${reason}). It may hold no comment, code fence or trailing comma.`;
    return { commands: [], problems: [malformed(line, cause)] };
  }

  // JSON is YAML too, and that parser knows where each value stands.
  const document = parseDocument(text, { prettyErrors: false });
  const lineOf = (path: PropertyKey[]): number => {
    const node = document.getIn(path, true);
    if (isNode(node)) return lineAt(text, node.range?.[0] ?? 0);
    return path.length > 0 ? lineOf(path.slice(0, -1)) : 1;
  };

  const parsed = HooksFile.safeParse(json);
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) => malformed(lineOf(path), message));
    return { commands: [], problems };
  }

  const events = Object.entries(parsed.data.hooks);
  const commands = events.flatMap(([event, entries]) =>
    entries.flatMap(({ hooks }, i) =>
      hooks.map(({ command }, j) => ({ command, line: lineOf(['hooks', event, i, 'hooks', j, 'command']) })),
    ),
  );
  const unknownEvents = events
    .filter(([event]) => !EVENTS.includes(event))
    .map(([event]) =>
      problem(
        lineOf(['hooks', event]),
        `Codex has no event "${event}". Did you mean "${closest(event, EVENTS)}"? The events are ${EVENTS.join(', ')}.`,
      ),
    );
  const missingScripts = commands.flatMap(({ command, line }) =>
    (command.match(NAMES_FILE) ?? [])
      .filter((script) => !harness.has(script))
      .map((script) =>
        problem(
          line,
          `This hook runs ${script}, but the harness has no such file. Put the script at scripts/NAME.py and run that.`,
        ),
      ),
  );
  return { commands, problems: [...unknownEvents, ...missingScripts] };
}
