import type { Spend } from '../../engine/models/budget.ts';
import type { Store } from '../../engine/store/store.ts';
import { createStudy } from '../../engine/study/create.ts';
import { demoStudy } from '../../engine/study/examples.ts';
import type { OwnedStudy } from '../../engine/study/ownership.ts';
import { planStudy } from '../../engine/study/plan.ts';
import { reopenStudy } from '../../engine/study/run.ts';
import { parseStudy } from '../../engine/study/spec.ts';
import { findStudy } from '../../engine/study/studies.ts';

type OnNotice = (line: string) => void;

/** A study file as it stands in the page. `path` need not exist: it says where relative paths start. */
export interface Draft {
  text: string;
  path: string;
}

export async function create(store: Store, { text, path }: Draft, onNotice: OnNotice): Promise<OwnedStudy> {
  return createStudy(store, await planStudy(parseStudy(text, path), store), onNotice);
}

export async function demo(store: Store, _: null, onNotice: OnNotice): Promise<OwnedStudy> {
  return createStudy(store, await planStudy(demoStudy(), store), onNotice);
}

export function resume(store: Store, { id, limits }: { id: string; limits?: Partial<Spend> }): OwnedStudy {
  return reopenStudy(store, findStudy(store, id), limits);
}
