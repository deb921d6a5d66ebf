import type { InferRouterInputs, InferRouterOutputs, RouterClient } from '@orpc/server';
import { bundles } from './routers/bundles.ts';
import { harnesses } from './routers/harnesses.ts';
import { library } from './routers/library.ts';
import { refine } from './routers/refine.ts';
import { replay } from './routers/replay.ts';
import { report } from './routers/report.ts';
import { settings } from './routers/settings.ts';
import { studies } from './routers/studies.ts';
import { system } from './routers/system.ts';
import { tasks } from './routers/tasks.ts';

export const router = {
  system,
  studies,
  report,
  bundles,
  replay,
  harnesses,
  library,
  tasks,
  refine,
  settings,
};

export type Client = RouterClient<typeof router>;
export type Inputs = InferRouterInputs<typeof router>;
export type Outputs = InferRouterOutputs<typeof router>;
