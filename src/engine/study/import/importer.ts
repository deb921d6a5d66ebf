import type { OutcomeCounts } from '../../library/findings.pure.ts';
import type { Store } from '../../store/store.ts';

/** The ids of what an import holds, whether it is new or was there already. It is the shape of `--json`. */
export interface Imported {
  studies: string[];
  rollouts: string[];
  lessons: string[];
  /** What became of the lessons, if the import was of library folders alone. */
  outcomes?: OutcomeCounts;
  warnings: string[];
}

export interface Importer {
  /** What it reads, for the message that says what can be imported. */
  reads: string;
  /** `path` exists, and is a file or a folder. */
  recognises(path: string): boolean;
  run(store: Store, path: string): Promise<Partial<Imported>> | Partial<Imported>;
}
