import { Ellipsis } from 'lucide-react';
import { DropdownMenu, Popover as RadixPopover } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { type Command, runCommand } from '../lib/commands.ts';
import { IconButton } from './Button.tsx';
import styles from './Floating.module.css';
import { Kbd } from './Kbd.tsx';

/** The same shape as a palette command, so that one list can serve both. */
export type MenuItem = (Command & { danger?: boolean }) | 'separator';

interface MenuProps {
  items: readonly MenuItem[];
  /** Names the default trigger, where a screen has several menus. */
  label?: string;
  /** A Button or IconButton. By default, an ellipsis. */
  trigger?: ReactElement;
}

export function Menu({ items, label = 'More actions', trigger }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        {trigger ?? <IconButton icon={Ellipsis} label={label} />}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className={styles.menu} align="end" sideOffset={4} collisionPadding={8}>
          {items.map((item, index) =>
            item === 'separator' ? (
              <DropdownMenu.Separator key={index} className={styles.separator} />
            ) : (
              <DropdownMenu.Item
                key={index}
                className={styles.item}
                data-danger={item.danger || undefined}
                disabled={item.disabled}
                onSelect={() => runCommand(item)}
              >
                {item.icon && <item.icon />}
                <span className="truncate">{item.title}</span>
                {item.keys && <Kbd keys={item.keys} />}
              </DropdownMenu.Item>
            ),
          )}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface PopoverProps {
  /** For screen readers. */
  label: string;
  trigger: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
}

export function Popover({ label, trigger, children, ...state }: PopoverProps): ReactNode {
  return (
    <RadixPopover.Root {...state}>
      <RadixPopover.Trigger asChild>{trigger}</RadixPopover.Trigger>
      <RadixPopover.Portal>
        <RadixPopover.Content
          aria-label={label}
          className={styles.popover}
          align="start"
          sideOffset={4}
          collisionPadding={8}
        >
          {children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  );
}
