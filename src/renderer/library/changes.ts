import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { api, client, inlineError, type Outputs, queryClient, toast } from '../ui/index.ts';

type Made = Outputs['library']['undo'];

/** Says what a change did, with the way back. */
export async function announce(change: Made | Promise<Made>, back = 'Undo'): Promise<void> {
  const made = await change;
  await queryClient.invalidateQueries({ queryKey: api.library.key() });
  if (!made) return;
  toast.done(made.summary, {
    label: back,
    run: () =>
      void announce(client.library.undo({ id: made.id }), back === 'Undo' ? 'Redo' : 'Undo').catch(
        toast.error,
      ),
  });
}

/** By default the latest change that still stands. */
export function undo(id?: string): Promise<void> {
  return announce(client.library.undo({ id }), 'Redo');
}

/** For a button, which has nowhere to show an error but a toast. */
export function act(change: Promise<Made>): void {
  announce(change).catch(toast.error);
}

export interface DialogProps {
  onClose: () => void;
  /** Called if the change was made. */
  onDone?: () => void;
}

/** For a form, which closes once the change is made, and otherwise shows the error itself. */
export function useChange(
  make: () => Promise<Made>,
  { onClose, onDone }: DialogProps,
): UseMutationResult<void, Error, void> {
  async function mutationFn(): Promise<void> {
    const made = await make();
    onClose();
    onDone?.();
    await announce(made);
  }
  return useMutation({ mutationFn, meta: inlineError });
}
