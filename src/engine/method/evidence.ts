import { type FileContent, type Files, textFiles, under } from '../files.ts';
import { unifiedDiff } from '../harness/diff.ts';
import type { Harness } from '../harness/harness.pure.ts';
import { hashOf } from '../hash.ts';
import type { Store } from '../store/store.ts';
import { readTextTree } from '../store/trees.ts';
import { clip, listed } from '../text.pure.ts';
import { renderTrajectory } from '../trajectory/render.ts';
import type { Extract, Observed, ObservedEntry } from './observe.ts';

const EXTRACT_LIMIT = 200_000;
const MOST_IMAGES = 8;
const RAW_LIMIT = 8 * 2 ** 20;
const MAX_INPUT_TEXTS = 200;

/** File systems allow 255 bytes in a name, and a character may take four. */
const NAME_LIMIT = { bytes: 240, characters: 55 };

/** A deliverable's path as one file name. A hash tells apart those that would be too long, or alike. */
function flat(path: string): string {
  const name = path.replaceAll('/', '__');
  if (!path.includes('__') && Buffer.byteLength(name) <= NAME_LIMIT.bytes) return name;
  return `${hashOf(path).slice(0, 8)}-${Array.from(name).slice(-NAME_LIMIT.characters).join('')}`;
}

/** `rollouts/` and `deliverables/`. */
export function rolloutFiles(rollouts: readonly Observed[]): Files {
  return new Map(
    rollouts.flatMap(({ label, steps, extracts }) => [
      ...textFiles([[`rollouts/${label}.md`, renderTrajectory(steps)]]),
      ...under(`deliverables/${label}`, deliverableFiles(extracts)),
    ]),
  );
}

function deliverableFiles(extracts: readonly Extract[]): Files {
  const index = extracts.map(({ path, bytes }) => `- ${path} (${bytes.length} bytes): ${flat(path)}.txt\n`);
  const texts = extracts.map(({ path, text }) => [`${flat(path)}.txt`, clip(text, EXTRACT_LIMIT)] as const);
  return new Map([
    ...textFiles([['INDEX.md', index.join('') || NOTHING], ...texts]),
    ...under('images', imagesOf(extracts)),
    ...under(
      'raw',
      extracts
        .filter((extract) => isBinaryDocument(extract) && extract.bytes.length <= RAW_LIMIT)
        .slice(0, MOST_IMAGES)
        .map(({ path, bytes }) => [flat(path), { bytes }] as const),
    ),
  ]);
}

/** Such as a workbook, whose text leaves out its formulas and formats. */
function isBinaryDocument({ path, bytes, isImage }: Extract): boolean {
  return !isImage && (bytes.includes(0) || /\.pdf$/i.test(path));
}

export const INPUT_TEXTS = 'source_text';

/** The inputs that `cat` cannot show. */
export function inputTexts(inputs: readonly Extract[]): Files {
  const documents = inputs.filter(isBinaryDocument).slice(0, MAX_INPUT_TEXTS);
  return textFiles(
    documents.map(({ path, text }) => [`${INPUT_TEXTS}/${flat(path)}.txt`, clip(text, EXTRACT_LIMIT)]),
  );
}

export function imagesOf(extracts: readonly Extract[]): Map<string, FileContent> {
  const images = extracts.filter(({ isImage }) => isImage).slice(0, MOST_IMAGES);
  return new Map(images.map(({ path, bytes }) => [flat(path), { bytes }]));
}

const NOTHING = 'Nothing was delivered.\n';

/** All of a rollout's deliverables in one text. */
export function produced(extracts: readonly Extract[]): string {
  return (
    extracts.map(({ path, text }) => `# ${path}\n\n${clip(text, EXTRACT_LIMIT)}\n`).join('\n') || NOTHING
  );
}

/** `pool/` and `decisions/`. Each diff is against `parent`. */
export function poolFiles(store: Store, parent: Harness, pool: readonly ObservedEntry[]): Files {
  return textFiles(
    pool.flatMap(({ edit, rollout }) => {
      const harness = readTextTree(store, edit.harness);
      const entry = new Map([...under('harness', harness), ['harness.diff', unifiedDiff(parent, harness)]]);
      if (rollout) {
        entry
          .set('rollout.md', renderTrajectory(rollout.steps))
          .set('produced.md', produced(rollout.extracts));
      }
      return [
        ...under(`pool/${edit.label}`, entry),
        [`decisions/${edit.label}.md`, decisionOf({ edit, rollout })] as const,
      ];
    }),
  );
}

export function decisionOf({ edit, rollout }: ObservedEntry): string {
  const { outcome, notes, error, flagged } = edit;
  if (outcome === 'fell-back')
    return `This stage made no valid edit, so its harness is unchanged: ${error ?? ''}\n`;
  const remarks = [
    outcome === 'kept' && 'This stage left the harness unchanged.',
    !rollout && 'This harness was not tried.',
    flagged.length > 0 &&
      `It holds values from this task, which must not be carried over:\n${flagged.join('\n')}`,
  ];
  return `${[notes, ...remarks].filter(Boolean).join('\n\n')}\n`;
}

/** One line for each top-level entry of the evidence, for a prompt. */
export function listing(paths: Iterable<string>): string {
  const entries = new Map<string, Set<string>>();
  for (const path of paths) {
    const [top = '', child, deeper] = path.split('/');
    const children = entries.get(top) ?? new Set();
    entries.set(
      top,
      child === undefined ? children : children.add(deeper === undefined ? child : `${child}/`),
    );
  }
  return Array.from(entries, ([top, children]) =>
    children.size ? `- context/${top}/: ${listed([...children], 40)}` : `- context/${top}`,
  ).join('\n');
}
