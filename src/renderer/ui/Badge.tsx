import { type LucideIcon, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { roleOf, type Tone } from '../lib/roles.ts';
import styles from './Marks.module.css';

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, title, children }: Props): ReactNode {
  return (
    <span data-tone={tone} className={styles.badge} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

/** A rollout's or stage's label, such as base1, inv2, dom1, agg1 or c2, in its role's colour and shape. */
export function RoleTag({ label }: { label: string }): ReactNode {
  const role = roleOf(label);
  return (
    <span data-tone={role ?? 'neutral'} className={styles.role} title={role}>
      {label}
    </span>
  );
}

export function ScriptedBadge(): ReactNode {
  return (
    <Badge icon={ScrollText} title="A scripted model gave these replies, so they measure nothing.">
      Scripted
    </Badge>
  );
}
