import { useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import { api, client, live, type Outputs, toast } from '../ui/index.ts';

export type Operation = Outputs['settings']['operations'][number];

/** The slow work of one kind that the engine is doing or has done. `onDone` is called as each finishes. */
export function useOperations(kind: Operation['kind'], onDone?: () => unknown): Operation[] {
  const { data = [] } = useQuery(api.settings.operations.queryOptions({ meta: live }));
  const operations = data.filter((operation) => operation.kind === kind);
  const done = operations.flatMap(({ status, subject }) => (status === 'done' ? subject : [])).join();
  const report = useEffectEvent(() => onDone?.());
  useEffect(() => {
    if (done) report();
  }, [done]);
  return operations;
}

export function dismiss({ kind, subject }: Operation): void {
  client.settings.dismiss({ kind, subject }).catch(toast.error);
}
