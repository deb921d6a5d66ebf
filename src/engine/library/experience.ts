import { type Wording, wordingOf } from './lesson.ts';
import { withNewlines } from '../text.pure.ts';

/** What an EXPERIENCE.md says. */
export interface Experience extends Wording {
  /** The task, or the lesson's id if it had none. */
  title: string;
  adopted: string | null;
}

const BULLETS = {
  cue: 'cue',
  lesson: 'lesson',
  evidence: 'evidence',
  confidence: 'confidence',
  applies: 'applies when',
  distrust: 'distrust when',
} as const;

const [WHY, EDITS, LESSON] = ['## Why this was chosen', '## What each edit did', '## Transferable lesson'];

const LABELS = Object.values(BULLETS).join('|');
const BULLET = new RegExp(String.raw`^[-*][ \u00a0]+\*\*(${LABELS}):?\*\*:?`, 'gim');

/** The start of a line of text that would pass for one of the file's own. It gets one more backslash. */
const LOOKALIKE = String.raw`(?=\\*(?:${WHY}|${EDITS}|${LESSON}|[-*] +\*\*(?:${LABELS}):?\*\*))`;
const escaped = (text: string): string => text.replace(new RegExp(`^${LOOKALIKE}`, 'gim'), '\\');
const unescaped = (text: string): string =>
  text.replace(new RegExp(String.raw`^\\${LOOKALIKE}`, 'gim'), '').trim();

export function renderExperience(experience: Experience, components: string): string {
  const bullets = Object.entries(BULLETS).flatMap(([field, label]) => {
    const text = experience[field as keyof typeof BULLETS];
    return text || field === 'evidence' ? `- **${label}**: ${escaped(text)}` : [];
  });
  const sections = [
    `# ${experience.title}`,
    `- adopted: \`${experience.adopted ?? ''}\`\n- components: ${components}`,
    experience.why && `${WHY}\n${escaped(experience.why)}`,
    experience.edits && `${EDITS}\n${escaped(experience.edits)}`,
    `${LESSON}\n${bullets.join('\n')}`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

/** Null if it has no cue or no advice. Bodies are a model's text, so only the known headings divide them. */
export function parseExperience(file: string): Experience | null {
  const text = withNewlines(file);
  const split = (whole: string, heading: string, at: 0 | -1): [string, string] => {
    const match = [
      ...whole.matchAll(new RegExp(`^${heading.replaceAll(' ', '[ \u00a0]+')}[ \\t\u00a0]*$`, 'gim')),
    ].at(at);
    return match
      ? [whole.slice(0, match.index), whole.slice(match.index + match[0].length).trim()]
      : [whole, ''];
  };
  const [beforeLesson, lesson] = split(text, LESSON, -1);
  const [beforeEdits, edits] = split(beforeLesson, EDITS, 0);
  const [head, why] = split(beforeEdits, WHY, 0);

  // Text under a heading that is not known is kept with the reason for the choice.
  const stray = head.replace(/^\s*# .*|^[-*]\s+(?:adopted|components):.*/gim, '').trim();
  const pieces = lesson.split(BULLET);
  const said = (label: string): string => {
    const at = pieces.findIndex((piece, index) => index % 2 === 1 && piece.toLowerCase() === label);
    return at < 0 ? '' : unescaped(pieces[at + 1] ?? '');
  };
  const bullets = Object.fromEntries(Object.entries(BULLETS).map(([field, label]) => [field, said(label)]));
  const wording = wordingOf({ ...bullets, why: unescaped(`${stray}\n\n${why}`), edits: unescaped(edits) });
  if (!wording.cue || !wording.lesson) return null;
  return {
    ...wording,
    title: /^\s*# (.*)/.exec(head)?.[1]?.trim() ?? '',
    adopted: /^[-*] +adopted: `([^`]+)`/im.exec(head)?.[1] ?? null,
  };
}
