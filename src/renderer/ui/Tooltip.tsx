import { Tooltip as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import styles from './Floating.module.css';
import { Kbd } from './Kbd.tsx';

interface Props {
  text: ReactNode;
  keys?: string;
  children: ReactElement;
}

/** For controls. In a long list, a `title` attribute costs far less. */
export function Tooltip({ text, keys, children }: Props): ReactNode {
  return (
    <Radix.Root disableHoverableContent>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className={styles.tooltip} sideOffset={6} collisionPadding={8}>
          {text}
          {keys && <Kbd keys={keys} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
