import { posix } from 'node:path';
import { InputError } from '../../errors.ts';
import { textOf } from '../../files.ts';
import { counted } from '../../text.pure.ts';
import type { Step } from '../step.pure.ts';
import type { Draft, DraftStep, Link, Warn } from './draft.ts';
import { readDraft } from './read.ts';

const LIMITS = { depth: 32, steps: 2_000_000 };

/** The files of one import. Nothing else can be reached from it. */
export interface Source {
  /** Those to look in for trajectories, with `/` between segments. */
  names: readonly string[];
  /** Also gives a file that is not among `names`. Throws `InputError` for one that it will not read. */
  read(name: string): Uint8Array | undefined;
}

export type NumberedStep = Step & Pick<DraftStep, 'notes'>;

/** A trajectory with its subagents and continuations in place. */
export interface Assembled extends Omit<Draft, 'steps' | 'continuedIn'> {
  name: string;
  steps: NumberedStep[];
}

interface File {
  name: string;
  draft: Draft;
}

/** The trajectories in a source. A file that another refers to is part of that one. */
export function* assemble(source: Source, warn: Warn): Generator<Assembled> {
  const assembler = new Assembler(source, warn);
  const files = source.names.flatMap((name) => assembler.open(name) ?? []);
  const parts = new Set(files.flatMap((file) => assembler.partsOf(file)));
  for (const file of files) if (!parts.has(file.draft)) yield assembler.build(file);
  // Files that refer to each other in a ring have no first.
  for (const file of files) if (!assembler.used.has(file.draft)) yield assembler.build(file);
}

/** A trajectory of one file alone. */
export function assembleDraft(name: string, draft: Draft, warn: Warn): Assembled {
  return new Assembler({ names: [], read: () => undefined }, warn).build({ name, draft });
}

class Assembler {
  readonly used = new Set<Draft>();
  readonly #files = new Map<string, File | null>();
  readonly #sessions = new Map<string, File>();
  #steps = 0;

  constructor(
    private readonly source: Source,
    private readonly warn: Warn,
  ) {}

  open(name: string): File | null {
    const known = this.#files.get(name);
    if (known !== undefined) return known;
    const draft = this.#read(name);
    const file = draft && { name, draft };
    this.#files.set(name, file);
    if (file?.draft.session) this.#sessions.set(`${file.draft.format} ${file.draft.session}`, file);
    return file;
  }

  partsOf({ name, draft }: File): Draft[] {
    const links = draft.steps.flatMap(({ subagents = [] }) => subagents);
    if (draft.continuedIn) links.push({ path: draft.continuedIn });
    return links.flatMap((link) => {
      if ('draft' in link) return this.partsOf({ name, draft: link.draft });
      const part = this.#follow({ name, draft }, link)?.draft;
      return part && part !== draft ? [part] : [];
    });
  }

  build(root: File): Assembled {
    const steps: NumberedStep[] = [];
    // Each file goes in once, so references can neither loop nor multiply.
    const placed = new Set<Draft>();
    let { stated } = root.draft;

    const place = (first: File | null, parent: number | undefined, depth: number): void => {
      for (let file = first; file && !placed.has(file.draft);) {
        const { draft } = file;
        if (depth > LIMITS.depth) {
          return this.warn(`${file.name}: subagents more than ${LIMITS.depth} levels deep were left out.`);
        }
        placed.add(draft);
        this.#charge(draft);
        for (const { subagents = [], ...step } of draft.steps) {
          const seq = steps.push({ ...step, seq: steps.length + 1, parent });
          for (const link of subagents) place(this.#require(file, link), seq, depth + 1);
        }
        // A continuation's totals cover all that went before.
        if (parent === undefined) stated = draft.stated;
        file = draft.continuedIn ? this.#require(file, { path: draft.continuedIn }) : null;
      }
    };
    place(root, undefined, 0);
    const { continuedIn, ...about } = root.draft;
    return { ...about, name: root.name, steps, stated };
  }

  #read(name: string): Draft | null {
    const warn: Warn = (message) => this.warn(`${name}: ${message}`);
    try {
      const bytes = this.source.read(name);
      return bytes ? readDraft(textOf(bytes), warn) : null;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warn(error.message);
      return null;
    }
  }

  #charge(draft: Draft): void {
    this.used.add(draft);
    this.#steps += draft.steps.length;
    if (this.#steps <= LIMITS.steps) return;
    throw new InputError(`One import takes at most ${counted(LIMITS.steps, 'step')}. Import it in parts.`);
  }

  #follow(from: File, link: Link): File | null {
    if ('draft' in link) return { name: from.name, draft: link.draft };
    if ('session' in link) {
      const format = from.draft.format === 'opencode-run' ? 'opencode-export' : from.draft.format;
      return this.#sessions.get(`${format} ${link.session}`) ?? null;
    }
    const name = nameFrom(from.name, link.path);
    return name === null ? null : this.open(name);
  }

  #require(from: File, link: Link): File | null {
    const file = this.#follow(from, link);
    if (file || 'draft' in link) return file;
    const problem =
      'session' in link
        ? `the steps of subagent ${link.session} are in a file of their own. Import a folder that holds both.`
        : nameFrom(from.name, link.path) === null
          ? `it refers to ${link.path}, which is outside the import's folder and was not read.`
          : `it refers to ${link.path}, which is missing or holds no trajectory. The rest was kept.`;
    this.warn(`${from.name}: ${problem}`);
    return null;
  }
}

/** Null if the path is absolute, is a URL or climbs out. */
function nameFrom(file: string, reference: string): string | null {
  const path = reference.replaceAll('\\', '/').normalize();
  const name = posix.join(posix.dirname(file), path);
  return /^(\/|[a-z][a-z\d+.-]*:)/i.test(path) || name.split('/')[0] === '..' ? null : name;
}
