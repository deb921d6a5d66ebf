import { Command } from 'cmdk';
import { ChevronRight, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { commandsByHeading, runCommand } from '../lib/commands.ts';
import { Modal } from '../ui/Dialog.tsx';
import { Kbd } from '../ui/Kbd.tsx';
import styles from './Palette.module.css';

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [groups] = useState(() => commandsByHeading(({ disabled }, { inPalette }) => inPalette && !disabled));
  return (
    <Modal onClose={onClose} label="Command palette" size="medium">
      <Command label="Command" loop vimBindings={false}>
        <div className={styles.search}>
          <Search />
          <Command.Input placeholder="Type a command…" />
        </div>
        <Command.List className={styles.list}>
          <Command.Empty className={styles.empty}>No command matches.</Command.Empty>
          {groups.map(([heading, commands]) => (
            <Command.Group key={heading} heading={heading}>
              {commands.map((command, index) => {
                const Icon = command.icon ?? ChevronRight;
                const choose = (): void => {
                  onClose();
                  runCommand(command);
                };
                return (
                  <Command.Item key={index} value={`${command.title} ${heading} ${index}`} onSelect={choose}>
                    <Icon />
                    <span className="truncate">{command.title}</span>
                    {command.keys && <Kbd keys={command.keys} />}
                  </Command.Item>
                );
              })}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
