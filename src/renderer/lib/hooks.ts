import { useEffect, useState } from 'react';
import { useSearchParams } from 'wouter';

/** `value`, once it has stayed the same for `ms`. */
export function useDebounced<T>(value: T, ms = 150): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}

/** State kept in the address's query, so that links and reloads keep it. Back skips it unless `push` is set. */
export function useSearchParam(
  name: string,
  { push = false } = {},
): [value: string | undefined, set: (value: string | undefined) => void] {
  const [params, setParams] = useSearchParams();
  const set = (value: string | undefined): void => {
    // Read afresh, so that setting two parameters in one event keeps both.
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: !push });
  };
  return [params.get(name) ?? undefined, set];
}
