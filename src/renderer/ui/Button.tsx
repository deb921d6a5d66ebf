import { clsx } from 'clsx';
import { Check, Copy, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { toast } from '../lib/toast.ts';
import styles from './Button.module.css';
import { Spinner } from './Status.tsx';
import { Tooltip } from './Tooltip.tsx';

interface Look {
  /** At most one primary button to a screen. */
  variant?: 'default' | 'primary' | 'ghost' | 'danger';
  size?: 'small';
  icon?: LucideIcon;
}

type ButtonProps = ComponentProps<'button'> & Look & { busy?: boolean };

export function Button({
  variant,
  size,
  icon: Icon,
  busy,
  disabled,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={clsx(styles.button, className)}
      data-variant={variant}
      data-size={size}
      disabled={busy === true || disabled}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

/** A link to an address in the workbench that looks like a button. */
export function LinkButton({
  variant,
  size,
  icon: Icon,
  href,
  children,
}: Look & { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className={styles.button} data-variant={variant} data-size={size}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

type IconButtonProps = Omit<ButtonProps, 'children'> & { icon: LucideIcon; label: string; keys?: string };

/** Pass `aria-pressed` for a toggle. `keys` is only shown; `useCommands` binds it. */
export function IconButton({ label, keys, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip text={label} keys={keys}>
      <Button variant="ghost" aria-label={label} className={clsx(styles.square, className)} {...rest} />
    </Tooltip>
  );
}

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  const copy = (): void => {
    navigator.clipboard.writeText(text).then(() => {
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    }, toast.error);
  };
  return (
    <IconButton size="small" icon={copied ? Check : Copy} label={copied ? 'Copied' : label} onClick={copy} />
  );
}
