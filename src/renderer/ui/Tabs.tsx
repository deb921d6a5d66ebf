import type { LucideIcon } from 'lucide-react';
import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { formatCount } from '../lib/format.ts';
import type { Option } from './Inputs.tsx';
import styles from './Tabs.module.css';

interface Props<Value extends string> {
  /** For screen readers. */
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  tabs: readonly (Option<Value> & { icon?: LucideIcon; count?: number })[];
  actions?: ReactNode;
  /** Keeps the children mounted when the tab changes, for a caller that hides what it wants to keep. */
  lasting?: boolean;
  /** The current tab's content. It fills the remaining height. */
  children: ReactNode;
}

export function Tabs<Value extends string>({
  label,
  value,
  onChange,
  tabs,
  actions,
  lasting,
  children,
}: Props<Value>): ReactNode {
  return (
    <Radix.Root className={styles.tabs} value={value} onValueChange={(next) => onChange(next as Value)}>
      <div className={styles.bar}>
        <Radix.List className={styles.list} aria-label={label}>
          {tabs.map(({ label, icon: Icon, count, ...tab }) => (
            <Radix.Trigger key={tab.value} className={styles.tab} {...tab}>
              {Icon && <Icon />}
              {label}
              {count !== undefined && <span className="faint small tabular">{formatCount(count)}</span>}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {actions}
      </div>
      <Radix.Content key={lasting ? undefined : value} className={styles.panel} value={value}>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}
