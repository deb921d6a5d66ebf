import { signal } from './signal.ts';

export interface Toast {
  id: number;
  tone: 'success' | 'failure';
  message: string;
  action?: { label: string; run: () => void };
}

const MAX_SHOWN = 4;

export const toasts = signal<Toast[]>([]);
let nextId = 0;

function show(shown: Omit<Toast, 'id'>): void {
  const others = toasts.get().filter(({ message, action }) => action ?? message !== shown.message);
  toasts.set([...others, { ...shown, id: nextId++ }].slice(-MAX_SHOWN));
}

export function dismiss(id: number): void {
  toasts.set(toasts.get().filter((shown) => shown.id !== id));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const toast = {
  /** `action` is for Undo, or for opening what was made. */
  done: (message: string, action?: Toast['action']): void => show({ tone: 'success', message, action }),
  /** Stays until it is dismissed. */
  error: (error: unknown): void => show({ tone: 'failure', message: messageOf(error) }),
};
