import { navigate } from 'wouter/use-browser-location';

/** Shows another task run, with the same node and tab open unless `changes` says otherwise. */
export function showRun(study: string, run: number, changes: Record<string, string | undefined> = {}): void {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  const path = `/studies/${study}/runs/${run}`;
  navigate(query.size ? `${path}?${query.toString()}` : path, { replace: path === location.pathname });
}

export function harnessAddress(tree: string, query: { against?: string; file?: string } = {}): string {
  return `/harnesses/tree/${tree}?${new URLSearchParams(query).toString()}`.replace(/\?$/, '');
}

export const studyFromHarness = (study: string, tree: string): string =>
  `/studies/new?from=${study}&harness=${tree}`;
