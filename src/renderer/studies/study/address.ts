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

/** With the study's other settings, unless it was imported and has none to give. */
export function studyFromHarness({ id, imported }: { id: string; imported: boolean }, tree: string): string {
  return `/studies/new?harness=${tree}${imported ? '' : `&from=${id}`}`;
}
