import { type Draft, type DraftStep, Transcript } from './draft.ts';

const TAG = /^\[(ASSISTANT|THINKING|REASONING|USER|ACTION|OBSERVATION(?: ERROR)?|ERROR|HARNESS[^\]\n]*)\] ?/m;

/** A trajectory as the reference release shows it to its improver: tagged entries, which may be clipped. */
export function readRendered(text: string, executor: string): Draft {
  const transcript = new Transcript();
  const [, ...pieces] = text.replaceAll('\r\n', '\n').split(TAG);
  let waiting: DraftStep | undefined;

  for (let at = 0; at < pieces.length; at += 2) {
    const [tag = '', body] = [pieces[at], (pieces[at + 1] ?? '').replace(/^\n/, '').trimEnd()];
    if (tag === 'ASSISTANT') transcript.say('text', body);
    else if (tag === 'THINKING' || tag === 'REASONING') transcript.say('reasoning', body);
    else if (tag === 'USER') transcript.tell({ kind: 'user', text: body });
    else if (tag === 'ACTION') waiting = transcript.call(callIn(body));
    else if (tag.startsWith('OBSERVATION')) {
      const call = waiting ?? transcript.call({ tool: 'unknown' });
      waiting = undefined;
      Object.assign(call, { output: body, failed: tag !== 'OBSERVATION' });
    } else transcript.tell({ kind: 'notice', text: body, failed: tag === 'ERROR' });
  }
  return { format: 'rendered', executor, steps: transcript.steps };
}

/** `name(json)`, `name {json}` or `shell: command`. */
function callIn(action: string): Omit<DraftStep, 'kind'> {
  const [, tool = 'unknown', rest = action] = /^([^\s(:]+)([^]*)$/.exec(action) ?? [];
  if (rest.startsWith(':')) return { tool, args: JSON.stringify({ command: rest.slice(1).trim() }) };
  return { tool, args: rest.startsWith('(') ? rest.slice(1).replace(/\)$/, '') : rest.trim() };
}
