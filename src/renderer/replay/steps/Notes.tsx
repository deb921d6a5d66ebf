import { useMutation } from '@tanstack/react-query';
import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Note } from '../../../engine/trajectory/notes.ts';
import { api, client, Dialog, Field, IconButton, Textarea, toast } from '../../ui/index.ts';
import styles from './steps.module.css';

interface DialogProps {
  /** With an `id`, the note is edited. */
  note: Pick<Note, 'trajectory' | 'seq'> & Partial<Note>;
  onClose: () => void;
}

export function NoteDialog({
  note: { id, trajectory, seq, text: before = '' },
  onClose,
}: DialogProps): ReactNode {
  const [text, setText] = useState(before);
  const save = useMutation({
    mutationFn: () =>
      id === undefined
        ? client.replay.notes.add({ trajectory, seq, text })
        : client.replay.notes.edit({ id, text }),
    onSuccess: onClose,
  });
  return (
    <Dialog
      title={`Note on step ${seq}`}
      onClose={onClose}
      submit={{ label: 'Save', run: () => save.mutate(), busy: save.isPending, disabled: !text.trim() }}
    >
      <Field label="Note" hint="No agent or stage is shown it.">
        <Textarea
          value={text}
          onChange={setText}
          onKeyDown={({ key, metaKey, ctrlKey, currentTarget }) => {
            if (key === 'Enter' && (metaKey || ctrlKey)) currentTarget.form?.requestSubmit();
          }}
        />
      </Field>
    </Dialog>
  );
}

export function NoteCard({ note }: { note: Note }): ReactNode {
  const [editing, setEditing] = useState(false);
  const undo = { label: 'Undo', run: () => void client.replay.notes.add(note).catch(toast.error) };
  const remove = useMutation(
    api.replay.notes.remove.mutationOptions({ onSuccess: () => toast.done('Note removed', undo) }),
  );
  return (
    <div className={styles.note}>
      <p>{note.text}</p>
      <IconButton size="small" icon={Pencil} label="Edit the note" onClick={() => setEditing(true)} />
      <IconButton size="small" icon={Trash2} label="Remove the note" onClick={() => remove.mutate(note)} />
      {editing && <NoteDialog note={note} onClose={() => setEditing(false)} />}
    </div>
  );
}
