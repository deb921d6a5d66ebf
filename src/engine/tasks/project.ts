/** Among a project's inputs, the archive of what its set-up command installed. */
export const SETUP_FOLDER = '.tackroom-setup';

/** The ignore rules that reach a folder from outside it. */
export interface OuterIgnores {
  /** The folder's path in its repository, with a closing slash. Empty at the top. */
  prefix: string;
  /** As from the top of the repository. A later one wins. */
  patterns: string[];
  ignoreCase: boolean;
}

/** What a study pins of a user's own project, beside its files. */
export interface Project {
  outer: OuterIgnores;
  /** The text of each `.gitignore`, by its folder. */
  ignoreFiles: [folder: string, text: string][];
  /** Those that stay inside the project. A change cannot add, alter or remove a link. */
  links: [path: string, target: string][];
  /** Paths that are taken, though no rule excludes them: by what was left out, or by what set-up installed. */
  taken: string[];
  checks: string[];
  protect: string[];
  /** Files that must stay as they are, though new ones may lie beside them. */
  guarded?: string[];
}
