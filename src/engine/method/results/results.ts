import type { ResultName } from '../../tasks/workspace.ts';
import { change } from './change.ts';
import { output } from './output.ts';
import type { ResultKind } from './result.ts';
import { state } from './state.ts';

export const RESULTS: Record<ResultName, ResultKind> = { output, state, change };
