import { type ReactNode, useState } from 'react';
import { Dialog, Field, Input, type Outputs } from '../../ui/index.ts';
import { type DialogProps, useChange } from '../changes.ts';

interface Props extends DialogProps {
  title: string;
  label: string;
  hint?: string;
  /** The verb on the button. */
  action: string;
  required?: boolean;
  initial?: string;
  make: (answer: string) => Promise<Outputs['library']['undo']>;
  /** A control in place of the text field. */
  children?: (field: { value: string; onChange: (value: string) => void }) => ReactNode;
}

/** Asks for one value, and makes a change with it. */
export function AskDialog({
  title,
  label,
  hint,
  action,
  required,
  initial = '',
  make,
  children,
  ...dialog
}: Props): ReactNode {
  const [value, onChange] = useState(initial);
  const change = useChange(() => make(value), dialog);
  return (
    <Dialog
      title={title}
      onClose={dialog.onClose}
      submit={{
        label: action,
        run: change.mutate,
        busy: change.isPending,
        disabled: required && !value.trim(),
      }}
    >
      <Field label={label} hint={hint} error={change.error?.message}>
        {children ? children({ value, onChange }) : <Input value={value} onChange={onChange} />}
      </Field>
    </Dialog>
  );
}
