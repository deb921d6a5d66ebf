import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useDeferredValue, useMemo } from 'react';
import type { Harness } from '../../../engine/harness/harness.pure.ts';
import type { Problem } from '../../../engine/harness/problem.pure.ts';
import { HOOKS_PATH, type SurfaceName, SURFACES } from '../../../engine/harness/surface.pure.ts';
import { validate } from '../../../engine/harness/validate.pure.ts';
import { api, useDebounced } from '../../ui/index.ts';

const PAUSE_MS = 600;

export interface Findings {
  problems: Problem[];
  /** Its code has changed, and has yet to be tried in a sandbox. */
  proving: boolean;
  /** Why its code could not be tried. */
  unproven: string | undefined;
}

const isCode = (path: string): boolean => /\.(py|ts)$/.test(path) || path === HOOKS_PATH;

/** The engine's own validation. Rules run at each key press, and code is tried once the typing pauses. */
export function useProblems(surface: SurfaceName, harness: Harness): Findings {
  const typed = useDeferredValue(harness);
  const ruled = useMemo(() => validate(SURFACES[surface], typed), [surface, typed]);

  const settled = useDebounced(harness, PAUSE_MS);
  const files = useMemo(() => [...settled].filter(([path]) => isCode(path)), [settled]);
  const proof = useQuery(
    api.harnesses.prove.queryOptions({
      input: { surface, files },
      enabled: files.length > 0,
      staleTime: Infinity,
      gcTime: 30_000,
      placeholderData: keepPreviousData,
    }),
  );

  const problems = useMemo(
    () => [...ruled, ...(proof.data ?? []).filter(({ path }) => typed.has(path))],
    [ruled, proof.data, typed],
  );
  const untried = [...harness].some(([path, text]) => isCode(path) && settled.get(path) !== text);
  return { problems, proving: untried || proof.isFetching, unproven: proof.error?.message };
}
