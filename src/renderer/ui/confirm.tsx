import type { ReactNode } from 'react';
import { signal, useSignal } from '../lib/signal.ts';
import { Dialog } from './Dialog.tsx';

interface Question {
  title: string;
  /** What will happen, and whether it can be undone. */
  description: ReactNode;
  /** The verb on the button, such as "Delete study". */
  action: string;
  danger?: boolean;
}

const asked = signal<(Question & { resolve: (yes: boolean) => void }) | undefined>(undefined);

function answer(yes: boolean): void {
  asked.get()?.resolve(yes);
  asked.set(undefined);
}

export function confirm(question: Question): Promise<boolean> {
  answer(false);
  return new Promise((resolve) => asked.set({ ...question, resolve }));
}

export function ConfirmHost(): ReactNode {
  const question = useSignal(asked);
  if (!question) return null;
  const { title, description, action, danger } = question;
  return (
    <Dialog
      title={title}
      description={description}
      onClose={() => answer(false)}
      submit={{ label: action, danger, run: () => answer(true) }}
    />
  );
}
