import { z } from 'zod';
import { InputError, messageOf } from '../../errors.ts';
import { counted, listed } from '../../text.pure.ts';
import { isAtif, readAtif } from './atif-read.ts';
import { isCodexEvent, readCodexExec } from './codex-exec.ts';
import { isCodexRolloutLine, readCodexRollout } from './codex-rollout.ts';
import type { Draft, Warn } from './draft.ts';
import { firstProblem, isObject } from './fields.ts';
import { isOpenCodeEvent, isOpenCodeExport, readOpenCodeExport, readOpenCodeRun } from './opencode.ts';

type Json = Record<string, unknown>;

const DOCUMENTS = [
  { recognises: isAtif, read: readAtif },
  { recognises: isOpenCodeExport, read: readOpenCodeExport },
];

/** One JSON object a line. */
const LOGS = [
  { recognises: isOpenCodeEvent, read: readOpenCodeRun },
  { recognises: isCodexEvent, read: readCodexExec },
  { recognises: isCodexRolloutLine, read: readCodexRollout },
];

/** What a file must mention to be worth parsing. A folder may hold much JSON of other kinds. */
const KEYS = /"(schema_version|messages|part|sessionID|payload|(thread|turn|item)\.\w+)"/;
/** How a document that cannot be parsed still shows what it was meant to be. */
const OPENING = /"schema_version"\s*:\s*"ATIF|^\s*\{\s*"info"\s*:/;

/**
 * The trajectory in a file, whatever its name, or null if it is in no known format.
 * Warnings and errors are worded to follow the file's name and a colon.
 */
export function readDraft(text: string, warn: Warn): Draft | null {
  if (!KEYS.test(text)) return null;
  try {
    // OpenCode announces an export on stderr, which people redirect too.
    return readText(text.replace(/^Exporting session: \w+/, ''), warn);
  } catch (error) {
    if (error instanceof RangeError) throw new InputError('its JSON is nested too deeply. Flatten it.');
    if (!(error instanceof z.ZodError)) throw error;
    throw new InputError(
      `it does not follow its format (${firstProblem(error)}). Mend it, or export it again.`,
    );
  }
}

function readText(text: string, warn: Warn): Draft | null {
  const whole = parsed(text);
  if (isObject(whole.json)) {
    const { json } = whole;
    const format = DOCUMENTS.find(({ recognises }) => recognises(json));
    if (format) return format.read(json, warn);
  }

  const { events, broken } = eventsIn(text);
  const log = LOGS.find(({ recognises }) => events.some(recognises));
  if (log) {
    if (broken) warn(broken);
    return log.read(events);
  }
  const [header] = events;
  if (header && isAtif(header) && events.length > 1 && !('steps' in header)) return readAtif(header, warn);
  if (whole.error === undefined || !OPENING.test(text)) return null;
  throw new InputError(`it is not valid JSON (${whole.error}). Mend it or, if it is cut off, copy it again.`);
}

/** Lines that start otherwise than an object are what the program printed beside its events. */
function eventsIn(text: string): { events: Json[]; broken?: string } {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  const events: Json[] = [];
  const bad: number[] = [];
  for (const [index, line] of lines.entries()) {
    const trimmed = line.trim();
    if (!trimmed.startsWith('{')) continue;
    const json = trimmed.endsWith('}') ? parsed(trimmed).json : undefined;
    if (isObject(json)) events.push(json);
    else bad.push(index + 1);
  }
  if (!bad.length) return { events };
  if (bad[0] === lines.length) return { events, broken: 'its last line is cut off. The rest was kept.' };
  const which = `${counted(bad.length, 'line')} (${listed(bad.map(String), 5)})`;
  return { events, broken: `${which} could not be read as JSON. The rest was kept.` };
}

function parsed(text: string): { json?: unknown; error?: string } {
  try {
    return { json: JSON.parse(text) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}
