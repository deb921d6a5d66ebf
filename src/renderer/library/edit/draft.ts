import { useEffect, useState } from 'react';
import type { Comparable } from '../lesson/History.tsx';

export interface Draft extends Comparable {
  owner: string;
  /** A date field's value. */
  expires: string;
}

/** Unsaved drafts outlive their page, so that following a link loses no typing. */
const unsaved = new Map<string, Draft>();

export interface DraftState {
  draft: Draft;
  dirty: boolean;
  change: (fields: Partial<Draft>) => void;
  forget: () => void;
}

export function useDraft(key: string, start: Draft): DraftState {
  const [draft, setDraft] = useState(unsaved.get(key) ?? start);
  const dirty = JSON.stringify(draft) !== JSON.stringify(start);
  useEffect(() => {
    if (!dirty) return;
    const warn = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [dirty]);
  return {
    draft,
    dirty,
    change(fields) {
      const next = { ...draft, ...fields };
      unsaved.set(key, next);
      setDraft(next);
    },
    forget: () => void unsaved.delete(key),
  };
}
