import { CircleCheck, CircleX, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useSignal } from '../lib/signal.ts';
import { dismiss, type Toast, toasts } from '../lib/toast.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import styles from './App.module.css';

function ToastCard({ id, tone, message, action }: Toast): ReactNode {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (tone === 'failure' || held) return;
    const timer = setTimeout(() => dismiss(id), action ? 10_000 : 4000);
    return () => clearTimeout(timer);
  }, [id, tone, action, held]);

  return (
    <div
      data-tone={tone}
      className={styles.toast}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      {tone === 'failure' ? <CircleX /> : <CircleCheck />}
      <p>{message}</p>
      {action && (
        <Button
          size="small"
          onClick={() => {
            dismiss(id);
            action.run();
          }}
        >
          {action.label}
        </Button>
      )}
      <IconButton size="small" icon={X} label="Dismiss" onClick={() => dismiss(id)} />
    </div>
  );
}

export function Toasts(): ReactNode {
  return (
    <section aria-label="Notifications" aria-live="polite" data-toasts className={styles.toasts}>
      {useSignal(toasts).map((shown) => (
        <ToastCard key={shown.id} {...shown} />
      ))}
    </section>
  );
}
