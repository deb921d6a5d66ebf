import { InputError } from '../../../errors.ts';
import { type FileContent, type Files, textOf } from '../../../files.ts';
import { guessSurface } from '../../../harness/folder.ts';
import type { Harness } from '../../../harness/harness.pure.ts';
import { harnessFrom } from '../../../harness/normalize.ts';
import { type Surface, SURFACES } from '../../../harness/surface.pure.ts';
import type { Draft, Warn } from '../../../trajectory/formats/draft.ts';
import { readDraft } from '../../../trajectory/formats/read.ts';
import { readRendered } from '../../../trajectory/formats/rendered.ts';
import type { ImportFolder } from '../folder.ts';

/** Reads the files of a run. One that cannot be read is a warning. */
export class Contents {
  readonly executor: string;

  constructor(
    private readonly folder: ImportFolder,
    private readonly substrate: string,
    private readonly warn: Warn,
  ) {
    this.executor = { oc: 'opencode', cx: 'codex' }[substrate] ?? substrate;
  }

  text(name: string | undefined): string {
    const bytes = name === undefined ? undefined : this.#guarded(name, () => this.folder.read(name));
    return bytes ? textOf(bytes) : '';
  }

  files(names: Iterable<[path: string, name: string]>): Files {
    const files = new Map<string, FileContent>();
    for (const [path, name] of names) {
      const bytes = this.#guarded(name, () => this.folder.read(name));
      if (bytes) files.set(path.normalize(), { bytes });
    }
    return files;
  }

  tree(dir: string | undefined, enters?: (name: string) => boolean): Files {
    if (dir === undefined) return new Map();
    return this.files(this.folder.walk(dir, enters).map((path) => [path, `${dir}/${path}`]));
  }

  /** It is not validated: it has run already. */
  harness(dir: string | undefined): { surface: Surface; harness: Harness | undefined } {
    const files = this.tree(dir);
    const surface = this.substrate === 'cx' ? SURFACES.codex : guessSurface(files);
    if (!files.size) return { surface, harness: undefined };
    const { harness, problems } = harnessFrom(surface, files);
    for (const { path, message } of problems) this.warn(`${dir ?? ''}/${path}: left out. ${message}`);
    return { surface, harness };
  }

  /** The first of `logs` that holds a step. */
  trajectory(logs: readonly string[]): Draft | undefined {
    for (const name of logs) {
      const text = this.text(name);
      const draft = name.endsWith('.md')
        ? readRendered(text, this.executor)
        : this.#guarded(name, () => readDraft(text, (message) => this.warn(`${name}: ${message}`)));
      if (draft?.steps.length) return draft;
    }
    return undefined;
  }

  #guarded<T>(name: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.warn(`${name}: ${error.message}`);
      return undefined;
    }
  }
}
