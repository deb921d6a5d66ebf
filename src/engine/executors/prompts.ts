import { textOf } from '../files.ts';
import { readFolder } from '../folder.ts';
import { resourcePath } from '../paths.ts';

const INCLUDE = /\{\{> ([\w/-]+)\}\}/g;
const SLOT = /\{\{(\w+)\}\}/g;

/** The Markdown files of `resources/prompts`. A study keeps the ones it began with. */
export class Prompts {
  constructor(readonly files: ReadonlyMap<string, string>) {}

  static async stock(): Promise<Prompts> {
    const files = await readFolder(resourcePath('prompts'));
    return new Prompts(new Map(Array.from(files, ([path, { bytes }]) => [path, textOf(bytes)])));
  }

  /** A study's own, with the stock ones for whatever was added to Tackroom after it began. */
  static async pinned(files: ReadonlyMap<string, string>): Promise<Prompts> {
    return new Prompts(new Map([...(await Prompts.stock()).files, ...files]));
  }

  /** `{{> name}}` includes another prompt. `{{slot}}` takes a value, which is never itself expanded. */
  render(name: string, slots: Readonly<Record<string, string | number>> = {}): string {
    return this.#template(name).replace(SLOT, (_, slot: string) => {
      if (!(slot in slots)) throw new Error(`The prompt ${name} needs a value for ${slot}`);
      return String(slots[slot]);
    });
  }

  #template(name: string): string {
    const text = this.files.get(`${name}.md`);
    if (text === undefined) throw new Error(`There is no prompt named ${name}`);
    return text.trim().replace(INCLUDE, (_, included: string) => this.#template(included));
  }
}
