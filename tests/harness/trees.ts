import fc from 'fast-check';
import { SURFACES } from '../../src/engine/harness/surface.pure.ts';

export const { opencode, codex } = SURFACES;

export const tree = (files: Record<string, string>) => new Map(Object.entries(files));

export const skill = (name: string, description = 'Use when summing a ledger.') =>
  `---\nname: ${name}\ndescription: ${description}\n---\n\nAdd up the rows.\n`;

/** Text made of the pieces that Markdown, YAML and diffs treat specially. */
export const awkwardText = fc
  .array(
    fc.constantFrom('a', 'word ', '\n', '\n\n', '- ', '---', '<!--', '-->', ': ', '.', '$&', '😀', '\\', '+'),
  )
  .map((pieces) => pieces.join(''));

const skillName = fc.constantFrom('sum', 'sum-rows', 'tz_fix', '2024', 'null');

/** A surface, and a tree on it whose skills and always-on text may be wrong in any way. */
export const roughTree = fc
  .record({
    surface: fc.constantFrom(opencode, codex),
    text: awkwardText,
    room: fc.oneof(fc.nat(200), fc.constant(5000)),
    skills: fc.array(
      fc.record({ folder: skillName, name: skillName, description: awkwardText, quoted: fc.boolean() }),
      { maxLength: 4 },
    ),
    strays: fc.subarray([
      'Scripts/Sum-Up.py',
      'plugins/guard.ts',
      'skills/other/skill.md',
      'agents/reader.md',
    ]),
  })
  .map(({ surface, text, room, skills, strays }) => {
    const filler = 'x'.repeat(surface.alwaysOnCap - room - text.length - 7);
    const harness = new Map([[surface.trigger.path, `${filler}\n${text}`]]);
    for (const { folder, name, description, quoted } of skills) {
      const file = skill(name, quoted ? JSON.stringify(description) : description);
      harness.set(`${surface.skillsFolder}/${folder}/SKILL.md`, file);
    }
    for (const path of strays) harness.set(path, 'text');
    return { surface, harness };
  });
