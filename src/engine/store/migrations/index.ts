import { content } from './001-content.ts';
import { trajectories } from './002-trajectories.ts';
import { studies } from './003-studies.ts';
import { calls } from './004-calls.ts';
import { library } from './005-library.ts';
import { egress } from './006-egress.ts';
import { workbench } from './007-workbench.ts';
import { refine } from './008-refine.ts';

/** In order. Once released, a migration is never edited: add another. */
export const MIGRATIONS: readonly string[] = [
  content,
  trajectories,
  studies,
  calls,
  library,
  egress,
  workbench,
  refine,
];
