import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { signal, useSignal } from '../lib/signal.ts';
import { Row } from './Layout.tsx';

const statusSlot = signal<HTMLElement | null>(null);

export const setStatusBar = statusSlot.set;

/** Shows its children in the status bar for as long as it is mounted. */
export function StatusItem({ end, children }: { end?: boolean; children: ReactNode }): ReactNode {
  const slot = useSignal(statusSlot);
  return (
    slot &&
    createPortal(
      <Row className="tabular" style={end ? { order: 1, marginLeft: 'auto' } : undefined}>
        {children}
      </Row>,
      slot,
    )
  );
}
