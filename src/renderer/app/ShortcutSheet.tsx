import { type ReactNode, useState } from 'react';
import { commandsByHeading } from '../lib/commands.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Kbd } from '../ui/Kbd.tsx';
import { Row, Section, Spacer } from '../ui/Layout.tsx';

export function ShortcutSheet({ onClose }: { onClose: () => void }): ReactNode {
  const [groups] = useState(() => commandsByHeading(({ keys }) => keys !== undefined));
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      {groups.map(([heading, commands]) => (
        <Section key={heading} title={heading}>
          {commands.map(({ title, keys = '' }, index) => (
            <Row key={index}>
              <span className="muted">{title}</span>
              <Spacer />
              <Kbd keys={keys} />
            </Row>
          ))}
        </Section>
      ))}
    </Dialog>
  );
}
