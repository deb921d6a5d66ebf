import { createContext, type ReactNode, use, useId } from 'react';
import styles from './Inputs.module.css';

interface ControlProps {
  id?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: boolean;
}

const FieldContext = createContext<ControlProps>({});

/** The attributes that tie a control to the Field around it. */
export function useField(): ControlProps {
  return use(FieldContext);
}

interface Props {
  label: string;
  hint?: ReactNode;
  /** Shown in place of the hint. */
  error?: string;
  /** One control from this kit. It is labelled and described without more ado. */
  children: ReactNode;
}

export function Field({ label, hint, error, children }: Props): ReactNode {
  const id = useId();
  const note = error ?? hint;
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <FieldContext
        value={{ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': !!error }}
      >
        {children}
      </FieldContext>
      {note && (
        <p id={`${id}-note`} className={error ? styles.error : styles.hint}>
          {note}
        </p>
      )}
    </div>
  );
}
