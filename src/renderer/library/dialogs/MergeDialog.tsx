import { type ReactNode, useState } from 'react';
import { client, counted, Dialog, Field, Input, Select } from '../../ui/index.ts';
import { type DialogProps, useChange } from '../changes.ts';
import { FormError, type Listed, titleOf } from '../shared.tsx';

export function MergeDialog({
  lessons,
  ...dialog
}: DialogProps & { lessons: readonly Pick<Listed, 'id' | 'task' | 'cue'>[] }): ReactNode {
  const [keep, setKeep] = useState(lessons[0]?.id ?? '');
  const [reason, setReason] = useState('They say the same.');
  const merge = useChange(
    () => client.library.merge({ keep, ids: lessons.map(({ id }) => id), reason }),
    dialog,
  );
  return (
    <Dialog
      title={`Merge ${counted(lessons.length, 'lesson')}`}
      description="One keeps its advice and its harness, and gains the evidence of the others. They stop being offered."
      onClose={dialog.onClose}
      submit={{ label: 'Merge', run: merge.mutate, busy: merge.isPending, disabled: !reason.trim() }}
    >
      <Field label="Keep" hint={lessons.find(({ id }) => id === keep)?.cue.slice(0, 300)}>
        <Select
          value={keep}
          onChange={setKeep}
          options={lessons.map((lesson) => ({
            value: lesson.id,
            label: `${titleOf(lesson)} (${lesson.id.slice(0, 6)})`,
          }))}
        />
      </Field>
      <Field label="Reason">
        <Input value={reason} onChange={setReason} />
      </Field>
      <FormError error={merge.error} />
    </Dialog>
  );
}
