import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, type SubmitEvent, useId, useState } from 'react';
import { Button } from './Button.tsx';
import styles from './Dialog.module.css';

interface ModalProps {
  onClose: () => void;
  size?: 'small' | 'medium' | 'large';
  children: ReactNode;
}

/** A bare modal surface. Most callers want Dialog. */
export function Modal({
  label,
  onClose,
  size = 'small',
  sticky,
  children,
}: ModalProps & { label: string; sticky?: boolean }): ReactNode {
  // There is no trigger for Radix to return the focus to.
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.overlay} />
        <Radix.Content
          className={styles.modal}
          data-size={size}
          aria-describedby={undefined}
          onInteractOutside={(event) => {
            if (sticky || (event.target instanceof Element && event.target.closest('[data-toasts]')))
              event.preventDefault();
          }}
          onOpenAutoFocus={(event) => {
            // With no field to fill in, Enter would press Cancel. That is right only before a loss.
            const dialog = event.currentTarget as HTMLElement;
            const submit = dialog.querySelector<HTMLElement>('[type=submit][data-variant=primary]:enabled');
            if (!submit || dialog.querySelector('form :is(input, select, textarea, button, a)')) return;
            event.preventDefault();
            submit.focus();
          }}
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
          }}
        >
          <Radix.Title hidden>{label}</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface Props extends Omit<ModalProps, 'children'> {
  title: string;
  description?: ReactNode;
  /** Makes it a form with Cancel and this button. Enter submits, and a stray click outside loses nothing. */
  submit?: { label: string; run: () => void; busy?: boolean; disabled?: boolean; danger?: boolean };
  /** More buttons, at the start of the footer. */
  actions?: ReactNode;
  children?: ReactNode;
}

/** Open for as long as it is rendered: `{open && <Dialog … />}`. */
export function Dialog({ title, description, submit, actions, children, ...modal }: Props): ReactNode {
  const form = useId();
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    // React bubbles through portals, to the form that opened this one.
    event.stopPropagation();
    if (submit && !submit.busy && !submit.disabled) submit.run();
  };
  return (
    <Modal label={title} sticky={!!submit} {...modal}>
      <div className={styles.header}>
        <h2>{title}</h2>
        {description && <div className="muted">{description}</div>}
      </div>
      <form id={form} className={styles.body} onSubmit={onSubmit}>
        {children}
      </form>
      {(submit ?? actions) && (
        <div className={styles.footer}>
          <div>{actions}</div>
          <Button onClick={modal.onClose}>{submit ? 'Cancel' : 'Close'}</Button>
          {submit && (
            <Button
              type="submit"
              form={form}
              variant={submit.danger ? 'danger' : 'primary'}
              busy={submit.busy}
              disabled={submit.disabled}
            >
              {submit.label}
            </Button>
          )}
        </div>
      )}
      {!(submit ?? actions) && (
        <Button
          className={styles.close}
          variant="ghost"
          size="small"
          icon={X}
          aria-label="Close"
          onClick={modal.onClose}
        />
      )}
    </Modal>
  );
}
